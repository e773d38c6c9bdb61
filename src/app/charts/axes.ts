import type { PlotOptions } from '@observablehq/plot';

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
