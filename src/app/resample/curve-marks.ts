import { dot, lineY, ruleX, ruleY, type Markish } from '@observablehq/plot';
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
