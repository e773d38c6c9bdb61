import { SplitPreTokenizer, Tokenizer } from '@huggingface/tokenizers';
import * as v from 'valibot';
import { readJson, requireFile, type Folder } from '../engine/checkpoint/files';
import type { VocabularyScore } from '../engine/score';
import { messageOf, validate, wholeNumber } from '../input';
import { InputError } from '../input-error';
import type { Prompt } from '../tasks/prompt';
import type { Score } from './model';

const AddedToken = v.object({ id: wholeNumber(), content: v.string(), special: v.optional(v.boolean(), true) });
const TokenizerFile = v.looseObject({ added_tokens: v.optional(v.array(AddedToken), []) });

const MAX_KNOWN_WORDS = 50_000;

/** Between prompts and token ids. It finds control tokens itself, so that they count only in a prompt's markup. */
export class TextCodec {
  private readonly plain: Tokenizer;
  private readonly controlIds: Map<string, number>;
  private readonly controls: Map<number, v.InferOutput<typeof AddedToken>>;
  private readonly controlPattern: RegExp;
  /** The tokenizer's first step, taken out of it so that each word is encoded once: a series' prompts repeat most. */
  private readonly splitter: SplitPreTokenizer | undefined;
  private readonly known = new Map<string, number[]>();

  constructor(json: unknown) {
    const file = validate(TokenizerFile, json, 'tokenizer.json');
    try {
      this.plain = new Tokenizer({ ...file, added_tokens: [] }, {});
    } catch (error) {
      throw new InputError(`tokenizer.json cannot be used: ${messageOf(error)}`);
    }
    const steps = (this.plain.pre_tokenizer as { tokenizers?: unknown[] } | null)?.tokenizers;
    if (steps?.[0] instanceof SplitPreTokenizer && !this.plain.normalizer)
      this.splitter = steps.shift() as SplitPreTokenizer;
    this.controlIds = new Map(file.added_tokens.map(({ content, id }) => [content, id]));
    this.controls = new Map(file.added_tokens.map((token) => [token.id, token]));
    const names = [...this.controlIds.keys()].sort((a, b) => b.length - a.length);
    this.controlPattern = new RegExp(`(${names.map((name) => name.replaceAll(/\W/g, '\\$&')).join('|') || '(?!)'})`);
  }

  static async load(folder: Folder): Promise<TextCodec> {
    return new TextCodec(await readJson(await requireFile(folder, 'tokenizer.json'), 'tokenizer.json'));
  }

  encode(prompt: Prompt): number[] {
    const runs: number[][] = [];
    let text = '';
    for (const part of prompt) {
      const pieces = 'markup' in part ? part.markup.split(this.controlPattern) : [part.text];
      for (const [index, piece] of pieces.entries()) {
        if (index % 2) runs.push(this.encodeText(text), [this.controlIds.get(piece)!]);
        text = index % 2 ? '' : text + piece;
      }
    }
    return ([] as number[]).concat(...runs, this.encodeText(text));
  }

  encodeText(text: string): number[] {
    const ids: number[] = [];
    if (this.known.size > MAX_KNOWN_WORDS) this.known.clear();
    for (const word of text ? (this.splitter?.pre_tokenize_text(text) ?? [text]) : []) {
      if (!this.known.has(word)) this.known.set(word, this.plain.encode(word, { add_special_tokens: false }).ids);
      for (const id of this.known.get(word)!) ids.push(id);
    }
    return ids;
  }

  /** Drops special tokens, and the head's spare rows that no token has. Others that were added, like `</think>`, stay. */
  decode(ids: number[]): string {
    const at = ids.findIndex((id) => this.controls.has(id) || this.plain.id_to_token(id) === undefined);
    if (at < 0) return ids.length > 0 ? this.plain.decode(ids, { clean_up_tokenization_spaces: false }) : '';
    const control = this.controls.get(ids[at]);
    return (
      this.decode(ids.slice(0, at)) +
      (control && !control.special ? control.content : '') +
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
}
