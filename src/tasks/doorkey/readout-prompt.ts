import { fillTemplate, type Prompt } from '../prompt';
import { spanText, trimSpan } from '../text';
import { template } from './readout-template.json';

/** The date is part of the prompt and moves the logits, so it never follows the clock. */
export const DEFAULT_DATE = '2026-07-01';

export type DoorKeyState = { gridLines: string[]; carryingKey: boolean };

/** The published question: the reasoning is quoted in the user's message, and the answer is already opened. */
export function readoutPrompt(state: DoorKeyState, reasoningPrefix: string, date: string): Prompt {
  return fillTemplate(template, {
    date,
    grid_text: state.gridLines.join('\n'),
    carrying_key: String(state.carryingKey),
    reasoning_prefix: spanText(reasoningPrefix, trimSpan(reasoningPrefix, { start: 0, end: reasoningPrefix.length })),
  });
}
