// How a trace's prompt and reasoning become the input of each family of models.
import { InputError } from '../input-error';
import { promptText, type Prompt } from '../tasks/prompt';

/** `harmony` is gpt-oss's format. The other two reason between `<think>` tags, and mark their turns differently. */
export const FAMILIES = ['harmony', 'deepseek', 'qwen'] as const;
export type Family = (typeof FAMILIES)[number];

/** Where gpt-oss's reasoning is replayed. It was written in `analysis`; the published rates appear to use `final`. */
export const CHANNELS = ['analysis', 'final'] as const;
export type Channel = (typeof CHANNELS)[number];

interface Format {
  /** Matches a whole prompt in this format, and captures its instructions and the user's message. */
  pattern: RegExp;
  /** Up to the start of the assistant's turn. */
  turns(instructions: string, user: string): Prompt;
  openReasoning(channel: Channel): string;
  closeReasoning: string;
}

const THINK_END = '</think>';
const thinking = { openReasoning: () => '<think>\n', closeReasoning: `\n${THINK_END}\n\n` };
const enclosed = (before: string, text: string, after: string): Prompt =>
  text ? [{ markup: before }, { text }, { markup: after }] : [];

const FORMATS: Record<Family, Format> = {
  harmony: {
    pattern:
      /^(?:.*?<\|start\|>developer<\|message\|>(?:# Instructions\n\n)?(.*?)\s*<\|end\|>|.*?)<\|start\|>user<\|message\|>(.*)<\|end\|><\|start\|>assistant\s*$/s,
    turns: (instructions, user) => [
      ...enclosed('<|start|>developer<|message|># Instructions\n\n', instructions, '\n\n<|end|>'),
      ...enclosed('<|start|>user<|message|>', user, '<|end|>'),
      { markup: '<|start|>assistant' },
    ],
    openReasoning: (channel) => `<|channel|>${channel}<|message|>`,
    closeReasoning: '<|end|><|start|>assistant<|channel|>final<|message|>',
  },
  deepseek: {
    pattern: /^(?:<｜begin▁of▁sentence｜>)?(.*?)<｜User｜>(.*)<｜Assistant｜>(?:<think>)?\s*$/s,
    turns: (instructions, user) => [
      { markup: '<｜begin▁of▁sentence｜>' },
      { text: instructions },
      ...enclosed('<｜User｜>', user, '<｜Assistant｜>'),
    ],
    ...thinking,
  },
  qwen: {
    pattern:
      /^(?:<\|im_start\|>system\n(.*?)<\|im_end\|>\n)?<\|im_start\|>user\n(.*)<\|im_end\|>\n<\|im_start\|>assistant\s*(?:<think>\s*)?$/s,
    turns: (instructions, user) => [
      ...enclosed('<|im_start|>system\n', instructions, '<|im_end|>\n'),
      ...enclosed('<|im_start|>user\n', user, '<|im_end|>\n'),
      { markup: '<|im_start|>assistant\n' },
    ],
    ...thinking,
  },
};

const ENDINGS: Record<Family, RegExp> = {
  harmony: /(?<=<\|start\|>assistant)\s*$/,
  deepseek: /(?<=<｜Assistant｜>)(?:<think>)?\s*$/,
  qwen: /(?<=<\|im_start\|>assistant\n)(?:<think>)?\s*$/,
};

/** The format that a prompt is written in; undefined for plain text. */
export const familyOf = (prompt: string): Family | undefined => FAMILIES.find((family) => ENDINGS[family].test(prompt));

const TELLING_TOKENS: Record<Family, string> = { harmony: '<|channel|>', deepseek: '<｜User｜>', qwen: '<|im_start|>' };

/** The format that a model speaks, from the control tokens that its tokenizer has. */
export async function familyByTokens(tokenize: (prompt: Prompt) => Promise<number[]>): Promise<Family> {
  for (const family of FAMILIES) if ((await tokenize([{ markup: TELLING_TOKENS[family] }])).length === 1) return family;
  throw new InputError(
    "This model's chat format is none of gpt-oss's, DeepSeek-R1's and Qwen's, so its prompts cannot be framed.",
  );
}

/** The prompt as it is if it is in the family's format, and otherwise its messages framed anew. */
function turnsOf(prompt: string, family: Family): Prompt {
  const own = familyOf(prompt);
  if (own === family) return [{ markup: prompt.replace(ENDINGS[own], '') }];
  if (!own && !/<[|｜]/.test(prompt)) return FORMATS[family].turns('', prompt);
  const match = own && FORMATS[own].pattern.exec(prompt);
  if (!match || /<[|｜]/.test(match[2])) {
    throw new InputError(
      "The trace's prompt is neither plain text nor one user turn followed by the start of the assistant's.",
    );
  }
  return FORMATS[family].turns(match[1] ?? '', match[2]);
}

/** The input from which a model continues the reasoning. A DeepSeek trace's last sentence is the end of its thought. */
export function framePrefix(prompt: string, reasoning: string, family: Family, channel: Channel): Prompt {
  const { openReasoning, closeReasoning } = FORMATS[family];
  const closed = reasoning.endsWith(THINK_END);
  const text = closed ? reasoning.slice(0, -THINK_END.length) : reasoning;
  const ending = closed ? [{ markup: family === 'harmony' ? closeReasoning : THINK_END }] : [];
  return [...turnsOf(prompt, family), { markup: openReasoning(channel) }, { text }, ...ending];
}

/** The input after which a model's answer begins. */
export function frameAnswer(prompt: string, reasoning: string, family: Family): Prompt {
  const open = reasoning.replace(new RegExp(`\\s*${THINK_END}$`), '');
  return [...framePrefix(prompt, open, family, 'analysis'), { markup: FORMATS[family].closeReasoning }];
}

/** A task's own question, which is written in harmony and ends inside the answer. */
export function frameQuestion(question: Prompt, family: Family): Prompt {
  if (family === 'harmony') return question;
  const text = promptText(question);
  const userStart = '<|start|>user<|message|>';
  const userEnd = text.lastIndexOf(FORMATS.harmony.closeReasoning);
  const { turns, openReasoning, closeReasoning } = FORMATS[family];
  return [
    ...turns('', text.slice(text.indexOf(userStart) + userStart.length, userEnd)),
    { markup: openReasoning('final') + closeReasoning },
    { text: text.slice(userEnd + FORMATS.harmony.closeReasoning.length) },
  ];
}
