// Reads a prompt that some model's chat template was applied to back into its messages, so that another can be given them.
import * as v from 'valibot';
import { InputError } from '../input-error';
import { Conversation, REASONING_EFFORTS, type Message } from '../tasks/conversation';

/** How turns are marked. `harmony` is gpt-oss's way, and `qwen` is ChatML, which many small models share. */
export const FAMILIES = ['harmony', 'deepseek', 'qwen', 'other'] as const;
export type Family = (typeof FAMILIES)[number];
export type KnownFamily = Exclude<Family, 'other'>;

/** Where gpt-oss's reasoning is replayed. It was written in `analysis`; the published rates appear to use `final`. */
export const CHANNELS = ['analysis', 'final'] as const;
export type Channel = (typeof CHANNELS)[number];

export interface Transcript extends Conversation {
  /** The date in its system header, as YYYY-MM-DD. */
  date?: string;
}

type Turns = Omit<Transcript, 'messages'> & { messages: { role: string; content: string }[] };

/** The matches of a sticky pattern, if together they are the whole text. */
function wholeMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [...text.matchAll(pattern)];
  return matches.map(([match]) => match).join('') === text ? matches : [];
}

const HARMONY_MESSAGE =
  /(?:^\s*(?:<\|startoftext\|>)?)?<\|start\|>(\w+)(?:<\|channel\|>(\w+))?<\|message\|>(.*?)<\|(?:end|return)\|>\s*/gsy;
const DEEPSEEK_MESSAGE =
  /(?:<｜(User|Assistant)｜>|^(?:<｜begin▁of▁sentence｜>)?)(.*?)(?:<｜end▁of▁sentence｜>)?(?=<｜(?:User|Assistant)｜>|$)/gsy;
const CHATML_MESSAGE = /(?:^\s*)?<\|im_start\|>(\w+)\n(.*?)<\|im_end\|>\s*/gsy;

function harmonyTurns(text: string): Turns {
  const turns: Turns = { messages: [] };
  for (const [, role, channel, content] of wholeMatches(text, HARMONY_MESSAGE)) {
    if (role === 'system' && content.includes('# Valid channels')) {
      turns.date = /^Current date: (\d{4}-\d\d-\d\d)$/m.exec(content)?.[1];
      turns.effort = REASONING_EFFORTS.find((effort) => content.includes(`\nReasoning: ${effort}\n`));
    } else if (role === 'developer') {
      turns.messages.push({
        role: 'system',
        content: /^# Instructions\n\n(.*?)\n{0,2}$/s.exec(content)?.[1] ?? content,
      });
    } else if (channel !== 'analysis') {
      // Templates leave the reasoning of earlier turns out.
      turns.messages.push({ role, content });
    }
  }
  const [first, second] = turns.messages;
  // Other formats have room for one system prompt.
  if (first?.role === 'system' && second?.role === 'system')
    turns.messages.splice(0, 2, { role: 'system', content: `${first.content}\n\n${second.content}` });
  return turns;
}

function deepSeekTurns(text: string): Turns {
  const messages = wholeMatches(text, DEEPSEEK_MESSAGE).map(([, role = 'system', content]) => ({
    role: role.toLowerCase(),
    content,
  }));
  return { messages: messages.filter(({ role, content }) => role !== 'system' || content !== '') };
}

const chatMlTurns = (text: string): Turns => ({
  messages: wholeMatches(text, CHATML_MESSAGE).map(([, role, content]) => ({ role, content })),
});

/** `assistant` opens the turn that the model is to write. */
const SYNTAX: Record<KnownFamily, { assistant: string; turns(text: string): Turns }> = {
  harmony: { assistant: '<|start|>assistant', turns: harmonyTurns },
  deepseek: { assistant: '<｜Assistant｜>', turns: deepSeekTurns },
  qwen: { assistant: '<|im_start|>assistant', turns: chatMlTurns },
};

export const THINK = '<think>';
export const THINK_END = '</think>';

/** A prompt without the white space at its end, or the tag there that opens the reasoning. */
export function withoutOpenThought(prompt: string): string {
  const trimmed = prompt.trimEnd();
  return trimmed.endsWith(THINK) ? trimmed.slice(0, -THINK.length).trimEnd() : trimmed;
}

/** The format that a prompt is written in. Undefined for plain text and for formats that cannot be read here. */
export function familyOf(prompt: string | Conversation): KnownFamily | undefined {
  if (typeof prompt !== 'string') return undefined;
  const families = Object.keys(SYNTAX) as KnownFamily[];
  return families.find((family) => withoutOpenThought(prompt).endsWith(SYNTAX[family].assistant));
}

export const isPlainText = (prompt: string): boolean => !/<[|｜]/.test(prompt);

/** Plain text is one user message. */
export function parseTranscript(prompt: string): Transcript {
  if (isPlainText(prompt)) return { messages: [{ role: 'user', content: prompt }] };
  const family = familyOf(prompt);
  const turns = family && SYNTAX[family].turns(withoutOpenThought(prompt).slice(0, -SYNTAX[family].assistant.length));
  if (v.is(Conversation, turns)) return turns;
  throw new InputError(
    "The trace's prompt is neither plain text nor in a format that can be re-framed for this model: system, user and assistant turns, without tools, and then the start of the assistant's turn. Give its messages instead.",
  );
}

const HARMONY_HEADERS = { system: 'developer', user: 'user', assistant: 'assistant<|channel|>final' };

/** Messages as one string that `parseTranscript` reads, for a file whose layout needs one. */
export function writeTranscript(messages: Message[]): string {
  if (messages.length === 1) return messages[0].content;
  const turns = messages.map(({ role, content }) => `<|start|>${HARMONY_HEADERS[role]}<|message|>${content}<|end|>`);
  return turns.join('') + SYNTAX.harmony.assistant;
}
