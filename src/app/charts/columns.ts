// Marks with a column at each boundary that has a value. Each is one path, written directly: a long series is redrawn
// as its readouts arrive, and Plot's own areas take too long over thousands of corners.
import type { RenderFunction } from '@observablehq/plot';

type Values<Value> = (Value | null)[];
type Stretch<Value> = { at: number; value: Value }[];

/** The runs of neighbouring boundaries that have a value. */
function stretchesOf<Value>(values: Values<Value>): Stretch<Value>[] {
  const stretches: Stretch<Value>[] = [];
  for (const [at, value] of values.entries()) {
    if (value === null) continue;
    if (stretches.at(-1)?.at(-1)?.at !== at - 1) stretches.push([]);
    stretches.at(-1)!.push({ at, value });
  }
  return stretches;
}

/** Goes along `top` from left to right, and then, if there is a `bottom`, back along that. */
export function columns<Value>(
  values: Values<Value>,
  { top, bottom }: { top(value: Value): number; bottom?(value: Value): number },
  attributes: Record<string, string | number>,
): RenderFunction {
  return (_, { x, y }) => {
    const round = (pixels: number): number => Math.round(100 * pixels) / 100;
    const step = (level: number, to: number): string => `V${round(y!(level))}H${round(x!(to))}`;
    const outlines = stretchesOf(values).flatMap((stretch) => [
      `M${round(x!(stretch[0].at - 0.5))} ${round(y!(top(stretch[0].value)))}`,
      ...stretch.map(({ at, value }) => step(top(value), at + 0.5)),
      ...(bottom ? stretch.toReversed().map(({ at, value }) => step(bottom(value), at - 0.5)) : []),
    ]);
    const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
    for (const [name, value] of Object.entries({ ...attributes, d: outlines.join('') }))
      path.setAttribute(name, String(value));
    return path;
  };
}
