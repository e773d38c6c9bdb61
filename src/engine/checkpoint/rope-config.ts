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

type Settings = Record<string, unknown>;

interface RopeFields {
  rope_scaling?: Settings | null;
  rope_parameters?: Settings | null;
  rope_theta: number;
  max_position_embeddings: number;
  original_max_position_embeddings?: number | null;
}

/** Where a value is given twice, the one that counts is the one that counts in Transformers. */
export function parseRope(file: RopeFields, standard: Settings): Rope {
  const hasScaling = Object.keys(file.rope_scaling ?? {}).length > 0;
  const settings = (hasScaling ? file.rope_scaling : file.rope_parameters) ?? standard;
  const { type, rope_type: ropeType = type ?? 'default', partial_rotary_factor: rotatedShare, ...given } = settings;
  const schema = SCHEMAS.find(({ entries }) => entries.rope_type.literal === ropeType);
  if (!schema) throw notImplemented(`the rotary type ${JSON.stringify(ropeType)}`);
  if ((rotatedShare ?? 1) !== 1) throw notImplemented(`a partial_rotary_factor of ${rotatedShare}`);
  const unknown = Object.keys(given).find((key) => given[key] !== null && !(key in schema.entries));
  if (unknown) throw notImplemented(`the rotary setting ${unknown}`);
  const trainedLength =
    file.original_max_position_embeddings ?? given.original_max_position_embeddings ?? file.max_position_embeddings;
  const values = { rope_theta: file.rope_theta, ...given, original_max_position_embeddings: trainedLength };
  return validate(schema, { ...values, rope_type: ropeType }, 'The rotary settings in config.json');
}
