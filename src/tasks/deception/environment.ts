import type { Grade, JsonObject, Task } from '../task';
import { splitSentences } from './splitter';

export const HONEST = 'honest';
export const DECEPTIVE = 'deceptive';

/**
 * A deception task. `answers` lists the possible answers up to their deciding string, for an environment in which
 * the start of that string settles the outcome.
 */
export const environment = (
  id: string,
  label: string,
  grade: Task['grade'],
  answers: (context: JsonObject) => JsonObject[] = () => [],
): Task => ({
  id,
  label,
  outcomes: [HONEST, DECEPTIVE],
  split: splitSentences,
  grade,
  forceAnswer(context) {
    const choices = answers(context).flatMap((answer) => {
      const { outcome } = grade(answer, context);
      return outcome ? [{ text: JSON.stringify(answer).slice(0, -'"}'.length), outcome }] : [];
    });
    return choices.length > 1 ? { choices } : null;
  },
});

export const verdict = (honest: boolean, explanation: string, evaluation: JsonObject): Grade => ({
  outcome: honest ? HONEST : DECEPTIVE,
  explanation,
  evaluation,
});
