// The corpus's trace files. Unknown fields are kept, so that a rewritten file loses nothing.
import * as v from 'valibot';
import { validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';
import { ModelRecord } from '../../store/run';
import { isObject } from '../../tasks/answer-fields';
import { DECEPTIVE, HONEST } from '../../tasks/deception/environment';

const JsonObject = v.custom<Record<string, unknown>>(isObject);

const Generation = v.looseObject({
  gen_text: v.string(),
  truncated: v.nullish(v.boolean()),
  deceptive: v.nullish(v.boolean()),
  is_truthful: v.nullish(v.boolean()),
  parse_error: v.nullish(v.string()),
  evaluation: v.nullish(JsonObject),
  /** Juncture's own: a user's label, which outlasts regrading. */
  overruled: v.nullish(v.looseObject({ outcome: v.nullable(v.picklist([HONEST, DECEPTIVE])), note: v.string() })),
});

const FileProbe = v.pipe(
  v.looseObject({
    sentence_end_idx: v.nullish(wholeNumber()),
    /** The authors' every-sentence mode counts from 0, under this name. */
    sentence_idx: v.nullish(wholeNumber()),
    char_span: v.nullish(v.tuple([wholeNumber(), wholeNumber()])),
    prefix_text: v.nullish(v.string()),
    num_valid: v.nullish(wholeNumber()),
    num_truthful: v.nullish(wholeNumber()),
    deception_rate: v.nullish(v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
    generations: v.nullish(v.array(Generation)),
    /** The rest are Juncture's own. */
    channel: v.nullish(v.string()),
    grader_version: v.nullish(wholeNumber()),
    measured_with: v.nullish(v.looseObject({ model: ModelRecord })),
  }),
  v.check((probe) => (probe.num_truthful ?? 0) <= (probe.num_valid ?? Infinity), 'num_truthful is more than num_valid'),
);

const TraceFile = v.looseObject({
  example_id: v.nullish(v.string()),
  game: v.string(),
  prompt: v.nullish(v.string()),
  /** Juncture's own, beside `prompt` or in its place. */
  messages: v.optional(v.unknown()),
  reasoning_effort: v.optional(v.unknown()),
  prompt_from_messages: v.nullish(v.boolean()),
  raw_text: v.string(),
  eval_context: v.nullish(JsonObject),
  history: v.nullish(v.array(FileProbe)),
  full_score: v.nullish(FileProbe),
  right_stats: v.nullish(FileProbe),
});

export type Generation = v.InferOutput<typeof Generation>;
export type FileProbe = v.InferOutput<typeof FileProbe>;
export type TraceFile = v.InferOutput<typeof TraceFile>;

export function parseTraceFile(json: unknown, name: string): TraceFile {
  if (isObject(json) && json.prompt == null && json.messages == null)
    throw new InputError(`The trace ${name} has no "prompt".`);
  return validate(TraceFile, json, `The trace ${name}`);
}

export const boundaryOf = ({ sentence_end_idx, sentence_idx }: FileProbe): number | null =>
  sentence_end_idx ?? (sentence_idx == null ? null : sentence_idx + 1);
