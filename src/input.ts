// Reading what users supply: every fault becomes an InputError that names its cause.
import * as v from 'valibot';
import { InputError } from './input-error';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${what} is not valid JSON: ${messageOf(error)}`);
  }
}

export const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function validate<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  what: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  if (path && issue.input === undefined) throw new InputError(`${what} has no "${path}".`);
  const problem = `expected ${issue.expected ?? `a valid ${issue.type.replace('_', ' ')}`}, found ${issue.received.slice(0, 60)}`;
  throw new InputError(`${what}${path ? `, "${path}"` : ''}: ${issue.type === 'check' ? issue.message : problem}.`);
}

export const wholeNumber = (least = 0, most = Number.MAX_SAFE_INTEGER) =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

export const positiveNumber = v.pipe(v.number(), v.finite(), v.gtValue(0));
