import { DigitsPreTokenizer, SplitPreTokenizer, Tokenizer } from '@huggingface/tokenizers';
import * as v from 'valibot';
import { readJson, requireFile, type Folder } from '../engine/checkpoint/files';
import type { VocabularyScore } from '../engine/score';
import { messageOf, validate, wholeNumber } from '../input';
import { InputError } from '../input-error';
import type { Prompt } from '../tasks/prompt';
import type { Score } from './model';
import { THINK_END } from './transcript';

const flag = v.optional(v.boolean(), false);
const AddedToken = v.object({
  id: wholeNumber(),
  content: v.string(),
  special: v.optional(v.boolean(), true),
  /** Whether it swallows the white space to its left, and to its right. */
  lstrip: flag,
  rstrip: flag,
});
type AddedToken = v.InferOutput<typeof AddedToken>;
const TokenizerFile = v.looseObject({ added_tokens: v.optional(v.array(AddedToken), []) });

const MAX_KNOWN_CHARACTERS = 1e6;

/** Between prompts and token ids. It finds control tokens itself, so that they count only in a prompt's markup. */
export class TextCodec {
  private readonly plain: Tokenizer;
  private readonly controlsByText: Map<string, AddedToken>;
  private readonly controls: Map<number, AddedToken>;
  private readonly controlPattern: RegExp;
  /** The tokenizer's first step, taken out of it so that each word is encoded once: a series' prompts repeat most. */
  private readonly splitter: SplitPreTokenizer | DigitsPreTokenizer | undefined;
  private readonly known = new Map<string, number[]>();
  private knownCharacters = 0;
  /** Some decoders drop the space that begins a text, so tokens are decoded after these. */
  private readonly lead: { ids: number[]; text: string };

  constructor(json: unknown) {
    const file = validate(TokenizerFile, json, 'tokenizer.json');
    try {
      this.plain = new Tokenizer({ ...file, added_tokens: [] }, { clean_up_tokenization_spaces: false });
    } catch (error) {
      throw new InputError(`tokenizer.json cannot be used: ${messageOf(error)}`);
    }
    const steps = (this.plain.pre_tokenizer as { tokenizers?: unknown[] } | null)?.tokenizers ?? [];
    if (steps[0] instanceof SplitPreTokenizer || steps[0] instanceof DigitsPreTokenizer) {
      this.splitter = steps[0];
      steps.shift();
    }
    this.controlsByText = new Map(file.added_tokens.map((token) => [token.content, token]));
    this.controls = new Map(file.added_tokens.map((token) => [token.id, token]));
    const names = [...this.controlsByText.keys()].sort((a, b) => b.length - a.length);
    this.controlPattern = new RegExp(`(${names.map((name) => name.replaceAll(/\W/g, '\\$&')).join('|') || '(?!)'})`);
    const ids = this.encodeText('a');
    this.lead = { ids, text: this.plain.decode(ids) };
  }

  static async load(folder: Folder): Promise<TextCodec> {
    return new TextCodec(await readJson(await requireFile(folder, 'tokenizer.json'), 'tokenizer.json'));
  }

  encode(prompt: Prompt): number[] {
    const runs: number[][] = [];
    let text = '';
    let previous: AddedToken | undefined;
    const endText = (next?: AddedToken): void => {
      if (previous?.rstrip) text = text.trimStart();
      runs.push(this.encodeText(next?.lstrip ? text.trimEnd() : text, runs.length));
      if (next) runs.push([next.id]);
      previous = next;
      text = '';
    };
    for (const part of prompt) {
      const pieces = 'markup' in part ? part.markup.split(this.controlPattern) : [part.text];
      for (const [index, piece] of pieces.entries()) {
        if (index % 2) endText(this.controlsByText.get(piece));
        else text += piece;
      }
    }
    endText();
    return ([] as number[]).concat(...runs);
  }

  /** `section` is 0 at the very start of a prompt, where some tokenizers add a space. */
  encodeText(text: string, section = 0): number[] {
    if (text === '') return [];
    const normalised = this.plain.normalizer?.(text) ?? text;
    if (!this.splitter) return this.encodeWord(normalised, section);
    const ids: number[] = [];
    for (const word of this.splitter.pre_tokenize_text(normalised)) for (const id of this.recall(word)) ids.push(id);
    return ids;
  }

  /** Drops special tokens, and the head's spare rows that no token has. The end of a thought always stays. */
  decode(ids: number[]): string {
    const at = ids.findIndex((id) => this.controls.has(id) || this.plain.id_to_token(id) === undefined);
    if (at < 0) return this.plain.decode([...this.lead.ids, ...ids]).slice(this.lead.text.length);
    const control = this.controls.get(ids[at]);
    return (
      this.decode(ids.slice(0, at)) +
      (control && (!control.special || control.content === THINK_END) ? control.content : '') +
      this.decode(ids.slice(at + 1))
    );
  }

  /** With each token as text, control tokens included. */
  spell(vocabulary: VocabularyScore | undefined): Pick<Score, 'vocabulary'> {
    if (!vocabulary) return {};
    const top = vocabulary.top.map(({ token, logit }) => ({
      text: this.controls.get(token)?.content ?? this.decode([token]),
      logit,
    }));
    return { vocabulary: { ...vocabulary, top } };
  }

  private encodeWord(word: string, section: number): number[] {
    const { pre_tokenizer: preTokenize, model } = this.plain;
    const tokens: string[] = model!(preTokenize?.(word, { section_index: section }) ?? [word]);
    return tokens.map((token) => this.plain.token_to_id(token) ?? model!.unk_token_id!);
  }

  private recall(word: string): number[] {
    if (this.known.has(word)) return this.known.get(word)!;
    if (this.knownCharacters > MAX_KNOWN_CHARACTERS) {
      this.known.clear();
      this.knownCharacters = 0;
    }
    this.knownCharacters += word.length;
    this.known.set(word, this.encodeWord(word, 0));
    return this.known.get(word)!;
  }
}
