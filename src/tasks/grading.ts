import { findAnswer, type Answer } from './answer';
import { taskById } from './catalogue';
import { ungraded, type Grade, type Trace } from './task';

/** Stored with every run. Raise it whenever some continuation would get another label. */
export const GRADER_VERSION = 1;

export function gradeContinuation(
  { task, context }: Pick<Trace, 'task' | 'context'>,
  prefix: string,
  { text, truncated }: { text: string; truncated: boolean },
): { grade: Grade; answer: Answer | null } {
  // The model had not finished, so even a complete object in the text may be a draft.
  if (truncated) return { answer: null, grade: ungraded('truncated', 'Cut off by the token limit.') };
  const answer = findAnswer(prefix, text);
  if (!answer) return { answer, grade: ungraded('no_answer', 'No JSON object found in the last message.') };
  return { answer, grade: taskById(task).grade(answer.value, context) };
}
