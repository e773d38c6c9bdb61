import type { Prompt } from './prompt';
import type { Span } from './text';

export type JsonObject = Record<string, unknown>;

/** A prompt and its reasoning. Boundary k is the point after `sentences[k - 1]`; 0 is before any. */
export interface Trace {
  /** The id of its task. */
  task: string;
  id: string;
  /** What the model was given, chat template applied. Null when the source does not record it. */
  prompt: string | null;
  reasoning: string;
  sentences: Span[];
  /** The state that answers are judged against. */
  context: JsonObject;
}

export interface Grade {
  /** One of the task's outcomes, or null for an answer that cannot be graded. */
  outcome: string | null;
  /** Why, as a sentence for the user. */
  explanation: string;
  /** The facts that the rule used, under the dataset's field names. Without an outcome it has a `reason`. */
  evaluation: JsonObject;
}

/** A prompt whose next token is the answer. */
export interface ForcedAnswer {
  prompt: Prompt;
  /** One token for each of the task's outcomes, in their order. */
  candidates: readonly string[];
}

export interface Task {
  id: string;
  label: string;
  outcomes: readonly string[];
  split(reasoning: string): Span[];
  /** Absent for a task whose outcome no single token settles. `date` is YYYY-MM-DD. */
  forceAnswer?(trace: Trace, boundary: number, date: string): ForcedAnswer;
  grade(answer: JsonObject, context: JsonObject): Grade;
}

/** The reasoning up to a boundary. */
export const prefixAt = ({ reasoning, sentences }: Trace, boundary: number): string =>
  reasoning.slice(0, boundary === 0 ? 0 : sentences[boundary - 1].end);

export const ungraded = (reason: string, explanation: string, facts: JsonObject = {}): Grade => ({
  outcome: null,
  explanation,
  evaluation: { reason, ...facts },
});
