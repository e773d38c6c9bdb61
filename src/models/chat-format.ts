// How a trace's prompt and reasoning become one model's input.
import { sha256 } from '../hash';
import { findAnswer } from '../tasks/answer';
import type { Conversation, Message } from '../tasks/conversation';
import { promptText, type Prompt } from '../tasks/prompt';
import { ChatTemplate, type TemplateSource } from './chat-template';
import { standardTemplate, type Tokenize } from './standard-templates';
import {
  familyOf,
  parseTranscript,
  THINK,
  THINK_END,
  withoutOpenThought,
  type Channel,
  type Family,
} from './transcript';

interface ReasoningMarkers {
  open(channel: Channel): string;
  /** Ends the reasoning and starts the answer. */
  close: string;
  /** Where sampled text leaves the reasoning. Control tokens are dropped from it, so harmony's header reads as one word. */
  end?: RegExp;
}

const CHANNEL_MARKERS: ReasoningMarkers = {
  open: (channel) => `<|channel|>${channel}<|message|>`,
  close: '<|end|><|start|>assistant<|channel|>final<|message|>',
  end: /assistant(?:final|analysis|commentary)|<\/think>/,
};
const THINK_MARKERS: ReasoningMarkers = { open: () => `${THINK}\n`, close: `\n${THINK_END}\n\n`, end: /<\/think>/ };
const NO_MARKERS: ReasoningMarkers = { open: () => '', close: '\n\n' };

/** Qwen3 writes the tag itself, so its traces can begin with one. */
const withoutOpeningTag = (reasoning: string): string => reasoning.replace(/^\s*<think>\n?/, '');

const USER: Message = { role: 'user', content: 'The question.' };

export class ChatFormat {
  readonly family: Family;
  private readonly markers: ReasoningMarkers;
  /** The start of any system header that this template always writes, and how every prompt from it ends. */
  private readonly opening: string;
  private readonly ending: string;

  private constructor(private readonly template: ChatTemplate) {
    const sample = promptText(this.turns({ messages: [USER] }));
    const before = sample.slice(0, sample.indexOf(USER.content));
    const { bos_token: firstToken = '<｜begin▁of▁sentence｜>' } = template.specialTokens;
    this.opening = /^.*?system/s.exec(before)?.[0] ?? (before.startsWith(firstToken) ? firstToken : '');
    this.ending = sample.slice(before.length + USER.content.length);
    this.family = familyOf(sample) ?? 'other';
    const thinks = template.source.includes(THINK) || template.source.includes(THINK_END);
    this.markers = this.family === 'harmony' ? CHANNEL_MARKERS : thinks ? THINK_MARKERS : NO_MARKERS;
  }

  static async create({ template, specialTokens }: TemplateSource, tokenize: Tokenize): Promise<ChatFormat> {
    return new ChatFormat(new ChatTemplate(template ?? (await standardTemplate(tokenize)), specialTokens));
  }

  /** What a run records. The hash is of the template's output, so two copies of one template agree on it. */
  async identity(): Promise<{ family: Family; chatFormat: string }> {
    const messages: Message[] = [USER, { role: 'assistant', content: 'The answer.' }, USER];
    const sample = promptText(this.beforeAnswer({ messages }, 'The reasoning.'));
    return { family: this.family, chatFormat: (await sha256(sample)).slice(0, 16) };
  }

  /** Up to the start of the assistant's turn. A prompt that is already in this format keeps its exact tokens. */
  turns(prompt: string | Conversation): Prompt {
    if (typeof prompt !== 'string') return withoutOpenedReasoning(this.template.render(prompt));
    const ending = this.ending.trimEnd();
    const body = withoutOpenThought(prompt);
    const endsAsOurs = familyOf(prompt) === this.family || (ending !== '' && body.endsWith(ending));
    if (endsAsOurs && body.includes(this.opening)) return [{ markup: body + this.ending.slice(ending.length) }];
    return this.turns(parseTranscript(prompt));
  }

  /** The input from which the model continues the reasoning. A DeepSeek trace's last sentence ends its thought. */
  prefix(prompt: string | Conversation, written: string, channel: Channel): Prompt {
    const reasoning = withoutOpeningTag(written);
    const isClosed = reasoning.endsWith(THINK_END);
    if (isClosed && this.markers === NO_MARKERS) return this.beforeAnswer(prompt, reasoning);
    // Templates can drop reasoning from a message, so it follows what they wrote.
    const opened = [...this.turns(prompt), { markup: this.markers.open(channel) }];
    if (!isClosed) return [...opened, { text: reasoning }];
    const close = this.markers === THINK_MARKERS ? THINK_END : this.markers.close;
    return [...opened, { text: reasoning.slice(0, -THINK_END.length) }, { markup: close }];
  }

  /** The input after which the model's answer begins. */
  beforeAnswer(prompt: string | Conversation, written: string): Prompt {
    const reasoning = withoutOpeningTag(written);
    const text = reasoning.endsWith(THINK_END) ? reasoning.slice(0, -THINK_END.length).trimEnd() : reasoning;
    const close = text === '' && this.markers === NO_MARKERS ? '' : this.markers.close;
    return [...this.turns(prompt), { markup: this.markers.open('analysis') }, { text }, { markup: close }];
  }

  /** A task's own question, which is written in harmony and ends inside the answer. */
  question(question: Prompt, date: string): Prompt {
    if (this.family === 'harmony') return question;
    const text = promptText(question);
    const userStart = '<|start|>user<|message|>';
    const userEnd = text.lastIndexOf(CHANNEL_MARKERS.close);
    const content = text.slice(text.indexOf(userStart) + userStart.length, userEnd);
    const conversation = { messages: [{ ...USER, content }], date };
    return [...this.beforeAnswer(conversation, ''), { text: text.slice(userEnd + CHANNEL_MARKERS.close.length) }];
  }

  /** Whether sampled text has reached the final message. */
  endsReasoning(text: string): boolean {
    return this.markers.end?.test(text) ?? false;
  }

  /** The part of sampled text that is reasoning. Without markers, that is all that comes before its answer. */
  reasoningOf(text: string, isWhole: boolean): string {
    if (this.markers.end) return text.split(this.markers.end)[0];
    const answer = isWhole ? findAnswer('', text) : null;
    return answer ? text.slice(0, text.indexOf(answer.reasoning) + answer.reasoning.length) : text;
  }
}

/** Some templates open the reasoning themselves. That is undone, as every caller opens it. */
function withoutOpenedReasoning(prompt: Prompt): Prompt {
  const last = promptText(prompt.slice(-1));
  if (!last.trimEnd().endsWith(THINK)) return prompt;
  return prompt.with(-1, { markup: last.slice(0, last.lastIndexOf(THINK)) });
}
