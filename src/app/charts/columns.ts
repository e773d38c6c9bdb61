import type { RenderFunction } from '@observablehq/plot';

const round = (pixels: number): number => Math.round(100 * pixels) / 100;

/**
 * A column at each boundary that has a height: filled down to zero, or with a fill of `none` only their tops.
 * The path is written directly, since Plot's own areas take too long over the thousands of corners of a long series.
 */
export function columns(
  heights: (number | null)[],
  attributes: { fill: string } & Record<string, string | number>,
): RenderFunction {
  const isFilled = attributes.fill !== 'none';
  return (_, { x, y }) => {
    const floor = round(y!(0));
    const steps = heights.map((height, at) => {
      if (height === null) return '';
      const [before, after] = [heights[at - 1] ?? null, heights[at + 1] ?? null];
      const level = round(y!(height));
      const start = before === null ? `M${round(x!(at - 0.5))} ${isFilled ? floor : level}` : '';
      const end = after === null && isFilled ? `V${floor}Z` : '';
      return `${start}V${level}H${round(x!(at + 0.5))}${end}`;
    });
    const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
    for (const [name, value] of Object.entries({ ...attributes, d: steps.join('') }))
      path.setAttribute(name, String(value));
    return path;
  };
}
