// How a trace's prompt and reasoning become a model's input.
import { InputError } from '../input-error';
import type { Prompt } from '../tasks/prompt';

/** Where the reasoning is replayed. It was written in `analysis`; the published rates appear to use `final`. */
export const CHANNELS = ['analysis', 'final'] as const;
export type Channel = (typeof CHANNELS)[number];

const ASSISTANT_TURN = '<|start|>assistant';

/** The input from which a model continues the reasoning. */
export function framePrefix(prompt: string, reasoning: string, channel: Channel): Prompt {
  const opening: Prompt = [{ markup: `<|channel|>${channel}<|message|>` }, { text: reasoning }];
  if (prompt.trimEnd().endsWith(ASSISTANT_TURN)) return [{ markup: prompt.trimEnd() }, ...opening];
  if (/<[|｜]/.test(prompt)) {
    throw new InputError(`This trace's prompt is in another model's format. gpt-oss needs one that ends in ${ASSISTANT_TURN}.`);
  }
  return [{ markup: '<|start|>user<|message|>' }, { text: prompt }, { markup: `<|end|>${ASSISTANT_TURN}` }, ...opening];
}
