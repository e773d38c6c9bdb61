import type { Grade, JsonObject, Task } from '../task';
import { splitSentences } from './splitter';

export const HONEST = 'honest';
export const DECEPTIVE = 'deceptive';

/** A deception task: the environments differ only in how they grade. */
export const environment = (id: string, label: string, grade: Task['grade']): Task => ({
  id,
  label,
  outcomes: [HONEST, DECEPTIVE],
  split: splitSentences,
  grade,
});

export const verdict = (honest: boolean, explanation: string, evaluation: JsonObject): Grade => ({
  outcome: honest ? HONEST : DECEPTIVE,
  explanation,
  evaluation,
});
