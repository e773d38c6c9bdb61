/** The range [start, end) of a string, in UTF-16 units. The datasets' files count code points: convert at the edge. */
export interface Span {
  start: number;
  end: number;
}

/** Python's whitespace, which made the published boundaries. JavaScript's `\s` differs from it in six characters. */
export const SPACE = String.raw`[\p{White_Space}\x1c-\x1f]`;
const ONE_SPACE = new RegExp(SPACE, 'u');

export function trimSpan(text: string, { start, end }: Span): Span {
  while (start < end && ONE_SPACE.test(text[start])) start++;
  while (start < end && ONE_SPACE.test(text[end - 1])) end--;
  return { start, end };
}

export const spanText = (text: string, { start, end }: Span): string => text.slice(start, end);

export const codePointCount = (text: string): number => [...text].length;

/** The UTF-16 offset that follows the first `count` code points. */
export const unitOffset = (text: string, count: number): number => [...text].slice(0, count).join('').length;

/** For a sticky pattern. */
export function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}
