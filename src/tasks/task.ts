import type { Conversation } from './conversation';
import type { Prompt } from './prompt';
import type { Span } from './text';

export type JsonObject = Record<string, unknown>;

/** A prompt and its reasoning. Boundary k is the point after `sentences[k - 1]`; 0 is before any. */
export interface Trace {
  /** The id of its task. */
  task: string;
  id: string;
  /** Messages; or a string, which is one user message or a prompt with some model's chat template applied. */
  prompt: string | Conversation;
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

/** How to make a model answer at once, so that one token settles the outcome. */
export interface ForcedAnswer {
  choices: { text: string; outcome: string }[];
  /**
   * A prompt of the task's own, whose next token is a choice. `date` is YYYY-MM-DD. Without one, the trace's own
   * prompt is used, the reasoning is closed, and each choice is a way for the answer to begin.
   */
  question?(reasoning: string, date: string): Prompt;
}

export interface Task {
  id: string;
  label: string;
  outcomes: readonly string[];
  split(reasoning: string): Span[];
  /** Null where no single token settles the outcome. */
  forceAnswer(context: JsonObject): ForcedAnswer | null;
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
