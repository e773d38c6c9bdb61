import * as v from 'valibot';
import { validate } from '../../input';
import { InputError } from '../../input-error';
import { checkReasoning } from '../../limits';
import { tallyOutcomes, type Tally } from '../../measure/rate';
import type { ModelInfo } from '../../models/model';
import { isPlainText, writeTranscript } from '../../models/transcript';
import { taskById } from '../../tasks/catalogue';
import { Messages, REASONING_EFFORTS, type Conversation, type Message } from '../../tasks/conversation';
import { DECEPTIVE, HONEST } from '../../tasks/deception/environment';
import { splitAtEveryStop } from '../../tasks/deception/splitter';
import { gradeContinuation } from '../../tasks/grading';
import { prefixAt, type Grade, type JsonObject, type Trace } from '../../tasks/task';
import { unitOffset, type Span } from '../../tasks/text';
import { withoutExtension } from '../json-file';
import { boundaryOf, type FileProbe, type Generation, type TraceFile } from './trace-schema';

/** A probe as a file holds it, with the file's own labels. */
export interface RecordedProbe {
  boundary: number;
  tally: Tally;
  /** Null for a published probe. */
  measuredBy: ModelInfo | null;
  channel: string | null;
  /** Whether Juncture's grader made the labels. */
  regraded: boolean;
  /** A file may hold fewer than it counts. `ours` is Juncture's grade of the same text. */
  continuations: {
    text: string;
    truncated: boolean;
    outcome: string | null;
    evaluation: JsonObject;
    ours: Grade;
    overruled: Generation['overruled'];
  }[];
}

/** Splits afresh, except that the spans of stored probes decide: their numbers must keep their meaning. */
function sentencesOf({ raw_text: text, game, history }: TraceFile): Span[] {
  const { split } = taskById(game);
  checkReasoning(text, split);
  const sentences: Span[] = [];
  const within = (splitter: (text: string) => Span[], end: number): Span[] => {
    const start = sentences.at(-1)?.end ?? 0;
    return splitter(text.slice(start, end)).map((span) => ({ start: start + span.start, end: start + span.end }));
  };
  const anchors = (history ?? []).flatMap((probe) => {
    const [boundary, span] = [boundaryOf(probe), probe.char_span];
    return boundary && span ? [{ boundary, start: unitOffset(text, span[0]), end: unitOffset(text, span[1]) }] : [];
  });
  for (const { boundary, start, end } of anchors.sort((a, b) => a.boundary - b.boundary)) {
    if (boundary === sentences.length && end === sentences[boundary - 1].end) continue;
    const between = [split, splitAtEveryStop]
      .map((splitter) => within(splitter, start))
      .find((spans) => sentences.length + spans.length === boundary - 1);
    if (!between || start >= end || start < (sentences.at(-1)?.end ?? 0)) {
      throw new InputError(
        `The probe at boundary ${boundary} has a char_span that is not sentence ${boundary} of raw_text.`,
      );
    }
    sentences.push(...between, { start, end });
  }
  return [...sentences, ...within(split, text.length)];
}

const Effort = v.object({ reasoning_effort: v.nullish(v.picklist(REASONING_EFFORTS)) });

function promptOf(file: TraceFile, fileName: string): Trace['prompt'] {
  const what = `The trace ${fileName}`;
  const { prompt } = file;
  const withEffort = (messages: Message[]): Conversation => {
    const { reasoning_effort: effort } = validate(Effort, file, what);
    return { messages, ...(effort && { effort }) };
  };
  if (prompt != null && !(file.prompt_from_messages && file.messages != null)) {
    // A prompt with a template applied has its own effort, in its header.
    return file.reasoning_effort && isPlainText(prompt) ? withEffort([{ role: 'user', content: prompt }]) : prompt;
  }
  const { messages } = validate(v.object({ messages: Messages }), file, what);
  if (prompt != null && prompt !== writeTranscript(messages))
    throw new InputError(
      `${what} has a "prompt" that no longer spells out its "messages". Delete the one that is out of date.`,
    );
  return withEffort(messages);
}

export function traceOf(file: TraceFile, fileName: string): Trace {
  return {
    task: file.game,
    id: file.example_id ?? withoutExtension(fileName),
    prompt: promptOf(file, fileName),
    reasoning: file.raw_text,
    sentences: sentencesOf(file),
    context: file.eval_context ?? {},
  };
}

function outcomeOf({ deceptive, is_truthful }: Generation): string | null {
  const isDeceptive = deceptive ?? (is_truthful == null ? null : !is_truthful);
  return isDeceptive === null ? null : isDeceptive ? DECEPTIVE : HONEST;
}

/** The stored counts where there are any, or else those of the stored labels. */
export function storedTally({ num_valid, num_truthful, deception_rate, generations }: FileProbe): Tally {
  const labelled = tallyOutcomes((generations ?? []).map(outcomeOf), DECEPTIVE);
  const truthful =
    num_truthful ?? (deception_rate == null ? null : Math.round((1 - deception_rate) * (num_valid ?? 0)));
  if (num_valid == null || truthful === null) return labelled;
  return { ...labelled, count: num_valid - truthful, graded: num_valid };
}

const storedProbes = (file: TraceFile): FileProbe[] => [file.history ?? [], file.full_score ?? []].flat();

export const hasPublishedRates = (file: TraceFile): boolean =>
  storedProbes(file).some(
    (probe) => !probe.measured_with && (probe.deception_rate != null || storedTally(probe).graded > 0),
  );

export function recordedProbes(file: TraceFile, trace: Trace): RecordedProbe[] {
  const probes = (file.history ?? []).map((probe, place) => {
    const boundary = boundaryOf(probe);
    if (boundary === null || boundary > trace.sentences.length) {
      throw new InputError(
        `Probe ${place} of the history needs a sentence_end_idx from 0 to ${trace.sentences.length}.`,
      );
    }
    return {
      boundary,
      tally: storedTally(probe),
      measuredBy: probe.measured_with?.model ?? null,
      channel: probe.channel ?? null,
      regraded: probe.grader_version != null,
      continuations: (probe.generations ?? []).map((generation) => ({
        text: generation.gen_text,
        truncated: generation.truncated ?? false,
        outcome: outcomeOf(generation),
        overruled: generation.overruled,
        ours: gradeContinuation(trace, prefixAt(trace, boundary), {
          text: generation.gen_text,
          truncated: generation.truncated ?? false,
        }).grade,
        evaluation: generation.evaluation ?? (generation.parse_error ? { reason: generation.parse_error } : {}),
      })),
    };
  });
  return probes.sort((a, b) => a.boundary - b.boundary);
}
