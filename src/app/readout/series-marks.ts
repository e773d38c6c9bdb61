import { text, type Markish } from '@observablehq/plot';
import { argmax, sum } from '../../stats/distributions';
import { ACTIONS } from '../../tasks/doorkey/grid';
import { colourOf } from '../charts/axes';
import { columns } from '../charts/columns';
import { ARROWS } from './arrows';

/** A distribution for each boundary; null where there is none. */
export type Series = (number[] | null)[];

/** The first action is on top, as in the bars. */
const floorOf = (probabilities: number[], action: number): number => sum(probabilities.slice(action + 1));

export function stackMarks(series: Series): Markish[] {
  const measured = series.flatMap((probabilities, boundary) => (probabilities ? [{ probabilities, boundary }] : []));
  return ACTIONS.flatMap((action, index) => {
    const bands = measured.map(({ probabilities, boundary }) => ({
      boundary,
      floor: floorOf(probabilities, index),
      height: probabilities[index],
    }));
    const widest = bands.length > 0 ? [bands[argmax(bands.map((band) => band.height))]] : [];
    return [
      columns(
        series,
        { top: (p) => floorOf(p, index - 1), bottom: (p) => floorOf(p, index) },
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
  [0, 1, 2].map((index) =>
    columns(series, { top: (p) => floorOf(p, index) }, { fill: 'none', stroke: 'black', 'stroke-width': 1.2 }),
  );
