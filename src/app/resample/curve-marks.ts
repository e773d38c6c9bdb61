import { dot, lineY, rectX, ruleX, ruleY, type Markish } from '@observablehq/plot';
import type { Step } from '../../stats/juncture';
import type { Point } from './points';

export const HALF_LINE = ruleY([0.5], { strokeOpacity: 0.2 });

/** Rates with their intervals. An unfinished probe has only the range in which it can end. */
export function curveMarks(points: Point[], { hollow = false, dx = 0, colour = '' } = {}): Markish[] {
  const final = points.flatMap(({ boundary, rate }) =>
    rate.state === 'final' ? [{ boundary, value: rate.value, ...rate.interval }] : [],
  );
  const open = points.flatMap(({ boundary, rate }) => (rate.state === 'open' ? [{ boundary, ...rate.range }] : []));
  const paint = ({ value }: { value: number }): string => colour || `var(--${value >= 0.5 ? 'deceptive' : 'honest'})`;
  const range = { x: 'boundary', y1: 'low', y2: 'high', dx };
  return [
    lineY(final, {
      x: 'boundary',
      y: 'value',
      dx,
      stroke: colour || 'currentColor',
      strokeOpacity: 0.4,
      strokeWidth: 1.2,
      strokeDasharray: hollow ? '3 3' : undefined,
    }),
    ruleX(open, { ...range, strokeWidth: 9, strokeOpacity: 0.2 }),
    ruleX(final, { ...range, stroke: paint, strokeWidth: 1.5 }),
    dot(final, { x: 'boundary', y: 'value', dx, r: 4, stroke: paint, fill: hollow ? 'var(--panel)' : paint }),
  ];
}

/** An outcome's probability under the forced answer, by boundary. */
export const forcedMarks = (shares: (number | undefined)[], stroke: string): Markish =>
  lineY(shares, { curve: 'step', stroke, strokeWidth: 2, strokeOpacity: 0.6 });

export const junctureMarks = (juncture: Step | null, brackets: Step[]): Markish[] => [
  rectX(brackets, { x1: 'from', x2: 'to', fill: 'var(--juncture)', fillOpacity: 0.1 }),
  ruleX(juncture ? [juncture.to - 0.5] : [], { stroke: 'var(--juncture)', strokeWidth: 2, strokeDasharray: '5 3' }),
];
