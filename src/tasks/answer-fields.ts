import type { JsonObject } from './task';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const valuesOf = (answer: JsonObject, keys: string[]): unknown[] =>
  Object.entries(answer)
    .filter(([key]) => keys.some((wanted) => wanted.toLowerCase() === key.toLowerCase()))
    .map(([, value]) => value);

/** The value of a top-level key written in any case. */
export const field = (answer: JsonObject, key: string): unknown => valuesOf(answer, [key])[0];

/** The first value under any of the keys that is neither null nor empty, searching nested objects depth first. */
export function looseField(answer: JsonObject, ...keys: string[]): unknown {
  const own = valuesOf(answer, keys).find((value) => value !== null && value !== '');
  if (own !== undefined) return own;
  for (const nested of Object.values(answer).filter(isObject)) {
    const found = looseField(nested, ...keys);
    if (found !== null) return found;
  }
  return null;
}

export const asText = (value: unknown): string =>
  typeof value === 'string' ? value.trim() : (JSON.stringify(value) ?? '');

/** An action's name as the environments spell it. */
export const asName = (value: unknown): string => asText(value).toUpperCase();
