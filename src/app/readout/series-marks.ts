import { text, type Markish } from '@observablehq/plot';
import { argmax, sum } from '../../stats/distributions';
import { ACTIONS } from '../../tasks/doorkey/grid';
import { colourOf } from '../charts/axes';
import { columns } from '../charts/path-marks';
import { ARROWS } from './arrows';

/** A distribution for each boundary; null where there is none. */
export type Series = (number[] | null)[];

/** The upper edge of an action's band. The first action is on top, as in the bars. */
const topsOf = (series: Series, action: number): (number | null)[] => series.map((p) => p && sum(p.slice(action)));

/** Names a band where it is widest, so as not to rely on its colour. */
function label(series: Series, action: number): Markish {
  const boundary = argmax(series.map((p) => p?.[action] ?? 0));
  const widest = series[boundary];
  const middles = widest && widest[action] > 0.1 ? [sum(widest.slice(action)) - widest[action] / 2] : [];
  return text(middles, {
    x: () => boundary,
    y: (middle) => middle,
    text: () => ARROWS[ACTIONS[action]],
    fill: 'black',
    fontSize: 14,
  });
}

/** Each band is filled down to zero, and the next is painted over it. */
export const stackMarks = (series: Series): Markish[] => [
  ACTIONS.map((action, index) => columns(topsOf(series, index), { fill: colourOf(action) })),
  ACTIONS.map((_, index) => label(series, index)),
];

/** The edges between another series' bands. */
export const outlineMarks = (series: Series): Markish[] =>
  [1, 2, 3].map((index) => columns(topsOf(series, index), { fill: 'none', stroke: 'black', 'stroke-width': 1.2 }));
