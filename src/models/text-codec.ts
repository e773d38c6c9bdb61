import { Tokenizer } from '@huggingface/tokenizers';
import * as v from 'valibot';
import { readJson, requireFile, type Folder } from '../engine/checkpoint/files';
import { messageOf, validate, wholeNumber } from '../input';
import { InputError } from '../input-error';
import type { Prompt } from '../tasks/prompt';

const TokenizerFile = v.looseObject({
  added_tokens: v.optional(v.array(v.object({ id: wholeNumber(), content: v.string() })), []),
});

/** Between prompts and token ids. It finds control tokens itself, so that they count only in a prompt's markup. */
export class TextCodec {
  private readonly plain: Tokenizer;
  private readonly controlIds: Map<string, number>;
  private readonly controls: Set<number>;
  private readonly controlPattern: RegExp;

  constructor(json: unknown) {
    const file = validate(TokenizerFile, json, 'tokenizer.json');
    try {
      this.plain = new Tokenizer({ ...file, added_tokens: [] }, {});
    } catch (error) {
      throw new InputError(`tokenizer.json cannot be used: ${messageOf(error)}`);
    }
    this.controlIds = new Map(file.added_tokens.map(({ content, id }) => [content, id]));
    this.controls = new Set(this.controlIds.values());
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
    return runs.flat().concat(this.encodeText(text));
  }

  /** Drops control tokens, and the head's spare rows that no token has. */
  decode(ids: number[]): string {
    const known = ids.filter((id) => !this.controls.has(id) && this.plain.id_to_token(id) !== undefined);
    return known.length > 0 ? this.plain.decode(known, { clean_up_tokenization_spaces: false }) : '';
  }

  /** One token for display, control tokens included. */
  spell(id: number): string {
    return [...this.controlIds].find((entry) => entry[1] === id)?.[0] ?? this.decode([id]);
  }

  encodeText(text: string): number[] {
    return text ? this.plain.encode(text, { add_special_tokens: false }).ids : [];
  }
}
