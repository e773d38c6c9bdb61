import { decodeText, parseJson } from '../input';
import { InputError } from '../input-error';
import { checkNesting, MAX_FILE_BYTES, tooLarge } from '../limits';

/** The first whole value, with Python's NaN and Infinity as null. Some of the corpus's files have bytes after it. */
function firstValue(text: string): string {
  const parts: string[] = [];
  let [from, depth] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|NaN|-?Infinity/g)) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') {
      if (--depth === 0) return parts.join('') + text.slice(from, index + 1);
    } else if (token[0] !== '"') {
      parts.push(text.slice(from, index), 'null');
      from = index + token.length;
    }
  }
  return text;
}

/** A JSON file, gzipped or not whatever its name says: browsers unpack some downloads and keep the name. */
export async function readJsonFile(bytes: Uint8Array, name: string): Promise<unknown> {
  if (bytes.length > MAX_FILE_BYTES) throw tooLarge(name);
  const text =
    bytes[0] === 0x1f && bytes[1] === 0x8b ? (await import('./gunzip')).gunzip(bytes, name) : decodeText(bytes);
  return checkNesting(parseText(text, name), name);
}

function parseText(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (!text.trim()) throw new InputError(`${name} is empty.`);
    if (/^\s*</.test(text)) throw new InputError(`${name} is a web page, not JSON. The download may have failed.`);
    return parseJson(firstValue(text), name);
  }
}

export const withoutExtension = (name: string): string => name.replace(/(\.json)?(\.gz)?$/i, '');
