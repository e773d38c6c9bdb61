// Each is well above what real files hold, and below what would hang the page.
import { InputError } from './input-error';

export const MAX_FILE_BYTES = 256e6;
export const MAX_NESTING = 100;
export const MAX_SENTENCES = 2000;
export const MAX_REASONING_CHARACTERS = 500_000;
export const MAX_GRID_SIDE = 32;
export const MAX_SAMPLES = 10_000;
/** Requests to a server at a time. */
export const MAX_CONCURRENCY = 256;
export const DEFAULT_CONCURRENCY = 8;

export const tooLarge = (name: string): InputError =>
  new InputError(`${name} is more than ${MAX_FILE_BYTES / 1e6} MB unpacked, which is the limit.`);

export function checkNesting<Value>(json: Value, name: string, depth = 1): Value {
  if (typeof json !== 'object' || json === null) return json;
  if (depth > MAX_NESTING) throw new InputError(`${name} is nested more than ${MAX_NESTING} deep, which is the limit.`);
  for (const value of Object.values(json)) checkNesting(value, name, depth + 1);
  return json;
}

export function checkReasoning(text: string, split: (text: string) => unknown[]): void {
  if (text.length > MAX_REASONING_CHARACTERS) {
    throw new InputError(`The reasoning has ${text.length} characters. The limit is ${MAX_REASONING_CHARACTERS}.`);
  }
  const { length } = split(text);
  if (length > MAX_SENTENCES)
    throw new InputError(`The reasoning has ${length} sentences. The limit is ${MAX_SENTENCES}.`);
}
