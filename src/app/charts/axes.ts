import { areaY, type AreaYOptions, type Markish, type PlotOptions } from '@observablehq/plot';

/** Each boundary has a column of its own, so the first and last are whole. */
export const boundaryAxis = (last: number): PlotOptions => ({
  x: {
    domain: [-0.5, last + 0.5],
    label: 'Boundary',
    labelArrow: false,
    labelAnchor: 'center',
    ticks: Math.min(last + 1, 10),
    tickFormat: 'd',
  },
  marginBottom: 36,
});

export const SHARE_AXIS: PlotOptions = {
  y: { domain: [0, 1], label: null, ticks: [0, 0.25, 0.5, 0.75, 1], tickFormat: '.0%' },
};

export const colourOf = (outcome: string): string => `var(--${outcome})`;

/** A column at each boundary that has a value, all drawn as one path: a long series has hundreds. */
export function columnArea<Value>(
  values: (Value | null)[],
  low: (value: Value) => number,
  high: (value: Value) => number,
  style: AreaYOptions,
): Markish {
  const corners = values.flatMap((value, at) =>
    [at - 0.5, at + 0.5].map((x) => (value === null ? { x } : { x, y1: low(value), y2: high(value) })),
  );
  return areaY(corners, { x: 'x', y1: 'y1', y2: 'y2', ...style });
}
