/** Whole numbers become `u32`; `{ float }` becomes `f32`. */
export type Constants = Record<string, number | boolean | { float: number }>;

const UNROLLED_LOOP = /for \(var (\w+) = 0u; \1 < (\w+); \1\+\+\) \{ \/\/ unrolled\n/;

function closingBrace(source: string, from: number): number {
  let depth = 1;
  for (let at = from; ; at++) {
    if (source[at] === '{') depth++;
    if (source[at] === '}' && --depth === 0) return at;
  }
}

/** Arrays stay in registers only when every index is a constant, and drivers differ in which loops they unroll. */
function unroll(source: string, constants: Constants): string {
  const loop = UNROLLED_LOOP.exec(source);
  if (!loop) return source;
  const [header, counter, bound] = loop;
  const bodyStart = loop.index + header.length;
  const bodyEnd = closingBrace(source, bodyStart);
  const body = unroll(source.slice(bodyStart, bodyEnd), constants);
  const length = Number(constants[bound] ?? bound);
  const copies = Array.from({ length }, (_, value) => `{ const ${counter} = ${value}u;\n${body}}`);
  return source.slice(0, loop.index) + copies.join('\n') + unroll(source.slice(bodyEnd + 1), constants);
}

/** A kernel's source for one model and tile: its upper-case constants defined, and its marked loops unrolled. */
export function specialise(source: string, constants: Constants): string {
  const definitions = Object.entries(constants).map(([name, value]) => {
    const literal = typeof value === 'object' ? `f32(${value.float})` : typeof value === 'number' ? `${value}u` : value;
    return `const ${name} = ${literal};`;
  });
  return [unroll(source, constants), ...definitions].join('\n');
}
