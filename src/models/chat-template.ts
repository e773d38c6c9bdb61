// A model's Jinja chat template: where it is kept, and how it is rendered.
import { Template } from '@huggingface/jinja';
import * as v from 'valibot';
import { readBytes, readJson, type Folder } from '../engine/checkpoint/files';
import { decodeText, messageOf, validate } from '../input';
import { InputError } from '../input-error';
import type { Message } from '../tasks/conversation';
import { DEFAULT_DATE } from '../tasks/doorkey/readout-prompt';
import { promptText, type Prompt } from '../tasks/prompt';
import type { Transcript } from './transcript';

export interface TemplateSource {
  /** Absent if the model comes without one. */
  template?: string;
  /** The variables that a template may use, such as `bos_token`. */
  specialTokens: Record<string, string>;
}

const NamedTemplates = v.array(v.object({ name: v.string(), template: v.string() }));
const TokenizerConfig = v.looseObject({ chat_template: v.nullish(v.union([v.string(), NamedTemplates])) });
const SpecialToken = v.union([v.string(), v.object({ content: v.string() })]);

/** From tokenizer_config.json, or a server's answer with the same fields. */
export function templateSourceOf(json: unknown, what: string): TemplateSource {
  const { chat_template: given, ...fields } = validate(TokenizerConfig, json, what);
  const specialTokens: Record<string, string> = {};
  for (const [name, token] of Object.entries(fields)) {
    if (name.endsWith('_token') && v.is(SpecialToken, token))
      specialTokens[name] = typeof token === 'string' ? token : token.content;
  }
  const template = Array.isArray(given) ? given.find(({ name }) => name === 'default')?.template : given;
  return { template: template || undefined, specialTokens };
}

/** As in Transformers, chat_template.jinja outranks the template in tokenizer_config.json. */
export async function readTemplateSource(folder: Folder): Promise<TemplateSource> {
  const name = 'tokenizer_config.json';
  const [config, jinja] = await Promise.all([folder.open(name), folder.open('chat_template.jinja')]);
  const source = templateSourceOf(config ? await readJson(config, name) : {}, name);
  return jinja ? { ...source, template: decodeText(await readBytes(jinja, 0, jinja.size)) } : source;
}

function formatDate(date: string, format: string): string {
  const [year, month, day] = date.split('-');
  const monthName = (style: 'short' | 'long'): string =>
    new Date(date).toLocaleString('en', { month: style, timeZone: 'UTC' });
  const fields: Record<string, string> = { Y: year, m: month, d: day, b: monthName('short'), B: monthName('long') };
  return format.replaceAll(/%(\w)/g, (code, letter) => fields[letter] ?? code);
}

/**
 * Marks where a message's text starts and ends, so that it can be found in what the template makes of it.
 * Templates trim a message, or keep only what follows its `</think>`, and the marks survive both.
 * A mark inside each `<|` keeps a template from taking typed text for its own markers.
 */
function marked({ role, content }: Message, start: string, end: string): Message {
  const text = content.trim();
  if (text === '') return { role, content };
  const restarted = text.replaceAll(/<\/think>\s*/g, (tag) => tag + start).replaceAll('<|', `<${start}|`);
  return { role, content: content.replace(text, () => start + restarted + end) };
}

export class ChatTemplate {
  private readonly template: Template;

  constructor(
    readonly source: string,
    readonly specialTokens: Record<string, string>,
  ) {
    try {
      // The library's own function reads the clock and cannot be replaced, and the date moves the logits.
      const dated = source.replaceAll('strftime_now', 'strftime_fixed');
      // Python's Jinja reads a Windows line end as a line feed.
      this.template = new Template(dated.replaceAll('\r\n', '\n'));
    } catch (error) {
      throw new InputError(`The model's chat template cannot be read: ${messageOf(error)}`);
    }
  }

  /** Up to the start of the assistant's turn. What the template writes is markup, and the messages stay text. */
  render(transcript: Transcript): Prompt {
    const [start, end] = [crypto.randomUUID(), crypto.randomUUID()];
    const messages = transcript.messages.map((message) => marked(message, start, end));
    const sections = this.evaluate({ ...transcript, messages }).split(end);
    const prompt = sections.flatMap((section) => {
      const [markup, ...texts] = section.split(start);
      return texts.length > 0 ? [{ markup }, { text: texts.join('') }] : [{ markup }];
    });
    if (sections.length <= messages.filter(({ content }) => content.trim() !== '').length)
      throw new InputError(
        "The model's chat template leaves out a message, such as a system prompt that it has no place for.",
      );

    // A template that reads a message for a command, such as "/no_think", can act otherwise on a marked one.
    const contents = transcript.messages.map(({ content }) => content).join('');
    const unmarked = contents.includes('<|') ? undefined : this.evaluate(transcript);
    if (unmarked === undefined || unmarked === promptText(prompt)) return prompt;
    if (!/[<[]/.test(contents)) return [{ markup: unmarked }];
    throw new InputError(
      "The model's chat template rewrites these messages, so a < or [ in them cannot be kept as text.",
    );
  }

  private evaluate({ messages, effort, date = DEFAULT_DATE }: Transcript): string {
    try {
      return this.template.render({
        ...this.specialTokens,
        ...(effort && { reasoning_effort: effort }),
        messages,
        add_generation_prompt: true,
        strftime_fixed: (format: string) => formatDate(date, format),
      });
    } catch (error) {
      throw new InputError(`The model's chat template refuses this conversation: ${messageOf(error)}`);
    }
  }
}
