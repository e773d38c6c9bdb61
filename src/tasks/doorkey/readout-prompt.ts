import { fillTemplate, type Prompt } from '../prompt';
import { spanText, trimSpan } from '../text';
import { template } from './readout-template.json';

/** The date is part of the prompt and moves the logits, so it never follows the clock. */
export const DEFAULT_DATE = '2026-07-01';

export type DoorKeyState = {
  gridLines: string[];
  carryingKey: boolean;
  /** In place of the published question, and of the four actions' names as candidates. */
  question?: string;
  candidates?: string[];
};

export const PUBLISHED_QUESTION = template.split('# Question\n')[1].split('<|end|>')[0];

/** gpt-oss's system message, with `{{date}}` for the date and at low reasoning effort. */
export const SYSTEM_HEADER = template.slice(0, template.indexOf('<|start|>user'));

/** The published question: the reasoning is quoted in the user's message, and the answer is already opened. */
export function readoutPrompt(state: DoorKeyState, reasoningPrefix: string, date: string): Prompt {
  return fillTemplate(template.replace(PUBLISHED_QUESTION, '{{question}}'), {
    date,
    question: state.question ?? PUBLISHED_QUESTION,
    grid_text: state.gridLines.join('\n'),
    carrying_key: String(state.carryingKey),
    reasoning_prefix: spanText(reasoningPrefix, trimSpan(reasoningPrefix, { start: 0, end: reasoningPrefix.length })),
  });
}
