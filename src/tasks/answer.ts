import type { JsonObject } from './task';
import { matchesAt } from './text';

export interface Answer {
  value: JsonObject;
  /** The text that came before the answer's message, or before the answer where no marker divides them. */
  reasoning: string;
}

const LAST_MESSAGE_MARKER = /assistantfinal|<\|channel\|>final|<\/think>/gi;
const MAX_NESTING = 64;
const BEFORE_KEY = /\{\s*"[^"\n]*"\s*:/y;
const AFTER_KEY = /(?<=[{,]\s*"[^"\n]*"\s*:\s*\[?\s*)/y;

// Whitespace and comments, then one JSON token. Python's NaN and Infinity count, as they do for the corpus's grader.
const TOKEN =
  /(?:\s|(?:#|\/\/)[^\n]*\n)*(?:(?<unbounded>NaN|-?Infinity)|(?<token>"(?:[^"\\\n]|\\.)*"|[{}[\],:]|-?\d[\d.eE+-]*|true|false|null))/y;

/** The object that opens at `start`, if one does. It may have comments and trailing commas. */
function objectAt(text: string, start: number): { value: JsonObject; end: number } | null {
  const tokens: string[] = [];
  let depth = 0;
  TOKEN.lastIndex = start;
  do {
    const match = TOKEN.exec(text);
    if (!match || depth > MAX_NESTING) return null;
    const token = match.groups?.token ?? 'null';
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') {
      depth--;
      if (tokens.at(-1) === ',') tokens.pop();
    }
    tokens.push(token);
  } while (depth > 0);
  try {
    return { value: JSON.parse(tokens.join(' ')), end: TOKEN.lastIndex };
  } catch {
    return null;
  }
}

/**
 * The last complete JSON object in the last message. It must end inside the continuation, so a draft that the
 * prefix quotes is not an answer. Every brace is tried afresh, so no stray quote or brace in prose hides it.
 */
export function findAnswer(prefix: string, continuation: string): Answer | null {
  const text = prefix + continuation;
  const marker = [...text.matchAll(LAST_MESSAGE_MARKER)].at(-1);
  let answer: Answer | null = null;
  let start = text.indexOf('{', marker?.index);
  let afterBroken = false;
  while (start >= 0) {
    // The values of a broken object are not answers of their own.
    const object: ReturnType<typeof objectAt> =
      afterBroken && matchesAt(AFTER_KEY, text, start) ? null : objectAt(text, start);
    afterBroken = !object && (afterBroken || matchesAt(BEFORE_KEY, text, start));
    // A later "{}" is braces in prose, not a change of mind.
    if (object && object.end > prefix.length && (!answer || Object.keys(object.value).length > 0)) {
      answer = { value: object.value, reasoning: text.slice(0, marker?.index ?? start).trim() };
    }
    start = text.indexOf('{', object?.end ?? start + 1);
  }
  return answer;
}
