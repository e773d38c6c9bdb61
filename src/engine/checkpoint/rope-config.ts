// The rotary settings of a config.json, in the old form (`rope_scaling`) or the new (`rope_parameters`).
import * as v from 'valibot';
import { positiveNumber, validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';

const Plain = v.object({ rope_type: v.literal('default'), rope_theta: positiveNumber });

const Llama3 = v.object({
  rope_type: v.literal('llama3'),
  rope_theta: positiveNumber,
  factor: positiveNumber,
  original_max_position_embeddings: wholeNumber(1),
  low_freq_factor: positiveNumber,
  high_freq_factor: positiveNumber,
});

const Yarn = v.object({
  rope_type: v.literal('yarn'),
  factor: positiveNumber,
  original_max_position_embeddings: wholeNumber(1),
  beta_fast: v.nullish(positiveNumber, 32),
  beta_slow: v.nullish(positiveNumber, 1),
  attention_factor: v.nullish(positiveNumber),
  truncate: v.optional(v.boolean(), true),
  rope_theta: positiveNumber,
});

const SCHEMAS = [Plain, Llama3, Yarn];

export type Rope = v.InferOutput<(typeof SCHEMAS)[number]>;

export const notImplemented = (what: string): InputError =>
  new InputError(`config.json has ${what}, which the engine does not implement.`);

/** `outer` holds the values that the old form keeps beside the settings. */
export function parseRope(
  settings: Record<string, unknown>,
  outer: { rope_theta: number; original_max_position_embeddings: number },
): Rope {
  const { type, rope_type: ropeType = type ?? 'default', partial_rotary_factor: rotatedShare, ...given } = settings;
  const schema = SCHEMAS.find(({ entries }) => entries.rope_type.literal === ropeType);
  if (!schema) throw notImplemented(`the rotary type ${JSON.stringify(ropeType)}`);
  if ((rotatedShare ?? 1) !== 1) throw notImplemented(`a partial_rotary_factor of ${rotatedShare}`);
  const unknown = Object.keys(given).find((key) => given[key] !== null && !(key in schema.entries));
  if (unknown) throw notImplemented(`the rotary setting ${unknown}`);
  return validate(schema, { ...outer, ...given, rope_type: ropeType }, 'The rotary settings in config.json');
}
