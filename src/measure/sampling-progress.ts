import { sum } from '../stats/distributions';
import { prefixAt, type Trace } from '../tasks/task';

const CHARACTERS_PER_TOKEN = 4;
const ANSWER_CHARACTERS = 200;

/** A first guess at a continuation's length: the rest of the trace, and an answer. */
export const expectedCharacters = (trace: Trace, boundary: number): number =>
  trace.reasoning.length - prefixAt(trace, boundary).length + ANSWER_CHARACTERS;

export const expectedTokens = (trace: Trace, boundary: number): number =>
  Math.ceil(expectedCharacters(trace, boundary) / CHARACTERS_PER_TOKEN);

/** The share of the text that is written. A continuation that outlasts the guess is taken to have a quarter to go. */
export function writtenShare(drafts: { length: number; expected: number; finished: boolean }[]): number {
  const written = sum(drafts.map((draft) => draft.length));
  const left = sum(
    drafts.map(({ length, expected, finished }) => (finished ? 0 : Math.max(expected - length, length / 3))),
  );
  return written / Math.max(1, written + left);
}
