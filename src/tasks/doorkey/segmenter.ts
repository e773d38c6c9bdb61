// The dataset's `doorkey_sentence_v1` rules.
import { codePointCount, matchesAt, SPACE, spanText, trimSpan, type Span } from '../text';
import { ACTIONS } from './grid';

const WORD = String.raw`[\p{L}\p{N}_]`;
const ACTION = `(?:${ACTIONS.join('|')})`;
const ANSWER = [String.raw`\{`, '"action"', ':', `"${ACTION}"`, ',?', String.raw`\}`].join(`${SPACE}*`);

const CLOSING_ANSWER = new RegExp(`${ANSWER}(?:${SPACE}|[.。])*$`, 'u');
const SEPARATOR = new RegExp(String.raw`(?<blankLine>\n${SPACE}*\n)|(?<=[.!?])${SPACE}+`, 'gu');
// These two are tried at a separator's start.
const AFTER_LIST_NUMBER = new RegExp(String.raw`(?<=(?<!${WORD})\p{Nd}+\.)${SPACE}+${ACTION}(?!${WORD})`, 'uy');
const AFTER_ABBREVIATION = new RegExp(String.raw`(?<=(?<!${WORD})(?:e\.g|i\.e|etc|vs)\.)`, 'iuy');
const SHORTEST_SENTENCE = 10;

function pieces(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { 0: separator, index, groups } of text.matchAll(SEPARATOR)) {
    const cancelled = matchesAt(AFTER_LIST_NUMBER, text, index) || matchesAt(AFTER_ABBREVIATION, text, index);
    if (cancelled && !groups?.blankLine) continue;
    spans.push({ start, end: index });
    start = index + separator.length;
  }
  spans.push({ start, end: text.length });
  return spans.map((span) => trimSpan(text, span)).filter((span) => span.start < span.end);
}

export function segment(reasoning: string): Span[] {
  const text = reasoning.replace(CLOSING_ANSWER, '');
  const sentences: Span[] = [];
  let held: Span | undefined;
  for (const piece of pieces(text)) {
    held = { start: (held ?? piece).start, end: piece.end };
    if (codePointCount(spanText(text, piece)) < SHORTEST_SENTENCE) continue;
    sentences.push(held);
    held = undefined;
  }
  if (held) sentences.push({ start: (sentences.pop() ?? held).start, end: held.end });
  return sentences;
}
