// Marks that are one path each, written directly. Plot's own take too long over the thousands of points of a long series.
import type { RenderFunction } from '@observablehq/plot';

const round = (pixels: number): number => Math.round(100 * pixels) / 100;

type Attributes = { fill: string } & Record<string, string | number>;

function pathOf(steps: string[], attributes: Attributes): SVGElement {
  const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  for (const [name, value] of Object.entries({ ...attributes, d: steps.join('') }))
    path.setAttribute(name, String(value));
  return path;
}

/** A column at each boundary that has a height: filled down to zero, or with a fill of `none` only their tops. */
export function columns(heights: (number | null)[], attributes: Attributes): RenderFunction {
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
    return pathOf(steps, attributes);
  };
}

const SYMBOLS = { dot: 'm-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0', cross: 'm-3-3l6 6m-6 0l6-6' };

export const symbols =
  (points: number[][], symbol: keyof typeof SYMBOLS, attributes: Attributes): RenderFunction =>
  (_, { x, y }) =>
    pathOf(
      points.map(([at, height]) => `M${round(x!(at))} ${round(y!(height))}${SYMBOLS[symbol]}`),
      attributes,
    );
