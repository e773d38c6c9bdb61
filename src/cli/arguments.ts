import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { readJsonFile } from '../datasets/json-file';
import { messageOf } from '../input';
import { InputError } from '../input-error';

/** What followed the verb. */
export class Arguments {
  constructor(
    readonly paths: string[],
    private readonly values: Record<string, string | boolean | undefined>,
  ) {}

  text(option: string): string | undefined {
    return this.values[option]?.toString();
  }

  wholeNumber(option: string, least: number, most = Number.MAX_SAFE_INTEGER): number | undefined {
    const text = this.text(option);
    if (text === undefined) return undefined;
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range =
      most < Number.MAX_SAFE_INTEGER ? ` from ${least} to ${most}` : least >= 0 ? ` of at least ${least}` : '';
    throw new InputError(`--${option} must be a whole number${range}, not "${text}".`);
  }

  requiredNumber(option: string): number {
    const value = this.wholeNumber(option, 0);
    if (value === undefined) throw new InputError(`--${option} is required.`);
    return value;
  }

  async file(place = 0): Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }> {
    const path = this.paths[place];
    try {
      return { name: basename(path), bytes: new Uint8Array(await readFile(path)) };
    } catch (error) {
      throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
    }
  }

  async json(place = 0): Promise<{ name: string; json: unknown }> {
    const { name, bytes } = await this.file(place);
    return { name, json: await readJsonFile(bytes, name) };
  }
}

export interface Verb {
  /** The files that it reads, as the help names them. */
  files: string[];
  summary: string;
  /** Each option's placeholder and meaning. */
  options: Record<string, [placeholder: string, help: string]>;
  /** Gives what goes to standard output. */
  run(input: Arguments): Promise<string>;
}
