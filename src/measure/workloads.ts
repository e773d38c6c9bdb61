// The size of each job, guessed from the trace's text before anything is tokenized.
import { sum } from '../stats/distributions';
import { contentOf } from '../tasks/conversation';
import { prefixAt, type Trace } from '../tasks/task';
import { boundariesOf } from './readout';
import type { Workload } from './speed';

const CHARACTERS_PER_TOKEN = 3.5;
const ANSWER_CHARACTERS = 200;
const [STATE_TOKENS, SENTENCE_TOKENS, QUESTION_TOKENS] = [355, 12, 36];

const tokensOf = (characters: number): number => Math.ceil(characters / CHARACTERS_PER_TOKEN);

const traceTokens = ({ prompt, reasoning }: Trace): number => tokensOf(contentOf(prompt).length + reasoning.length);

/** A first guess at a continuation's length: the rest of the trace, and an answer. */
export const expectedCharacters = (trace: Trace, boundary: number): number =>
  trace.reasoning.length - prefixAt(trace, boundary).length + ANSWER_CHARACTERS;

const prefixTokens = (trace: Trace, boundary: number): number =>
  tokensOf(contentOf(trace.prompt).length + prefixAt(trace, boundary).length);

export const readoutWorkload = (trace: Trace): Workload => ({
  promptTokens: traceTokens(trace) + QUESTION_TOKENS * (trace.sentences.length + 1),
  unsharedPromptTokens: sum(boundariesOf(trace).map((boundary) => prefixTokens(trace, boundary) + QUESTION_TOKENS)),
});

/** Published DoorKey series of these lengths, whose text may not be here yet. */
export const seriesWorkload = (lengths: number[]): Workload => ({
  promptTokens: sum(
    lengths.map((positions) => (positions > 0 ? STATE_TOKENS + positions * (SENTENCE_TOKENS + QUESTION_TOKENS) : 0)),
  ),
  // The mean prompt holds half of the sentences.
  unsharedPromptTokens: sum(
    lengths.map((positions) => positions * (STATE_TOKENS + (positions / 2) * SENTENCE_TOKENS + QUESTION_TOKENS)),
  ),
});

/** Each round is the boundaries that are sampled together. */
export const resampleWorkload = (trace: Trace, rounds: number[][], count: number, maxTokens: number): Workload => ({
  promptTokens: traceTokens(trace),
  unsharedPromptTokens: count * sum(rounds.flat().map((boundary) => prefixTokens(trace, boundary))),
  rounds: rounds.map((boundaries) => ({
    continuations: boundaries.length * count,
    tokens:
      sum(boundaries.map((boundary) => Math.min(maxTokens, tokensOf(expectedCharacters(trace, boundary))))) /
      boundaries.length,
  })),
});

/** The share of the text that is written. A continuation that outlasts the guess is taken to have a quarter to go. */
export function writtenShare(drafts: { length: number; expected: number; finished: boolean }[]): number {
  const written = sum(drafts.map((draft) => draft.length));
  const left = sum(
    drafts.map(({ length, expected, finished }) => (finished ? 0 : Math.max(expected - length, length / 3))),
  );
  return written / Math.max(1, written + left);
}
