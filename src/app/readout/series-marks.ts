import { line, text, type Markish } from '@observablehq/plot';
import { sum } from '../../stats/distributions';
import { ACTIONS } from '../../tasks/doorkey/grid';
import { colourOf, columnArea } from '../charts/axes';
import { ARROWS } from './arrows';

/** A distribution for each boundary; null where there is none. */
export type Series = (number[] | null)[];

/** The first action is on top, as in the bars. */
const floorOf = (probabilities: number[], action: number): number => sum(probabilities.slice(action + 1));

export function stackMarks(series: Series): Markish[] {
  const columns = series.flatMap((probabilities, boundary) => (probabilities ? [{ probabilities, boundary }] : []));
  return ACTIONS.flatMap((action, index) => {
    const bands = columns.map(({ probabilities, boundary }) => ({
      boundary,
      floor: floorOf(probabilities, index),
      height: probabilities[index],
    }));
    const widest = bands.toSorted((a, b) => b.height - a.height).slice(0, 1);
    return [
      columnArea(
        series,
        (probabilities) => floorOf(probabilities, index),
        (probabilities) => floorOf(probabilities, index - 1),
        { fill: colourOf(action) },
      ),
      // Names each band without relying on its colour.
      text(
        widest.filter((band) => band.height > 0.1),
        {
          x: 'boundary',
          y: (band) => band.floor + band.height / 2,
          text: () => ARROWS[action],
          fill: 'black',
          fontSize: 14,
        },
      ),
    ];
  });
}

/** The edges between another series' bands. */
export const outlineMarks = (series: Series): Markish[] =>
  [0, 1, 2].map((index) => {
    const corners = series.flatMap((probabilities, at) =>
      [at - 0.5, at + 0.5].map((x) => [x, probabilities && floorOf(probabilities, index)]),
    );
    return line(corners, { stroke: 'black', strokeWidth: 1.2 });
  });
