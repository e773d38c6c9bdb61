// Changes to a trace's sentences. The others keep their bounds, so that branches can be compared boundary by boundary.
import { InputError } from '../input-error';
import { taskById } from './catalogue';
import type { Trace } from './task';
import { spanText, trimSpan, type Span } from './text';

const shifted = (spans: Span[], by: number): Span[] =>
  spans.map(({ start, end }) => ({ start: start + by, end: end + by }));

/** Puts `text` in place of `count` sentences after boundary `after`. Empty text deletes them, and a count of 0 inserts. */
export function spliceSentences(trace: Trace, after: number, count: number, text: string): Trace {
  const { reasoning, sentences } = trace;
  const [before, removed, rest] = [
    sentences.slice(0, after),
    sentences.slice(after, after + count),
    sentences.slice(after + count),
  ];
  const added = text.trim();
  const keptEnd = before.at(-1)?.end ?? 0;

  let head = reasoning.slice(0, removed[0]?.start ?? keptEnd);
  let tail = reasoning.slice(removed.at(-1)?.end ?? keptEnd);
  if (!added) [head, tail] = [reasoning.slice(0, keptEnd), after === 0 ? tail.trimStart() : tail];
  else if (count === 0) [head, tail] = after === 0 ? [head, tail && ` ${tail}`] : [`${head} `, tail];

  const edited = head + added + tail;
  const fresh = shifted(taskById(trace.task).split(added), head.length);
  return {
    ...trace,
    reasoning: edited,
    sentences: [...before, ...fresh, ...shifted(rest, edited.length - reasoning.length)],
  };
}

/** Removes a boundary that the splitter should not have made. */
export function joinSentences(trace: Trace, boundary: number): Trace {
  const [first, second] = trace.sentences.slice(boundary - 1);
  return { ...trace, sentences: trace.sentences.toSpliced(boundary - 1, 2, { start: first.start, end: second.end }) };
}

/** Adds a boundary that the splitter missed, `offset` characters into sentence `boundary`. */
export function splitSentence(trace: Trace, boundary: number, offset: number): Trace {
  const { start, end } = trace.sentences[boundary - 1];
  const halves = [
    { start, end: start + offset },
    { start: start + offset, end },
  ].map((span) => trimSpan(trace.reasoning, span));
  if (halves.some((half) => half.start >= half.end))
    throw new InputError('Put the caret inside the sentence, where it should be split.');
  return { ...trace, sentences: trace.sentences.toSpliced(boundary - 1, 1, ...halves) };
}

/**
 * For each of a branch's boundaries, the original's that answers to it: after the same sentence, or after the one
 * that it replaced. Sentences are matched by their longest common subsequence.
 */
export function counterparts(branch: Trace, original: Trace): number[] {
  const texts = [branch, original].map(({ reasoning, sentences }) =>
    sentences.map((span) => spanText(reasoning, span)),
  );
  // Every pair is compared, which is quicker with a number for each distinct sentence.
  const numbers = new Map(texts.flat().map((text, at) => [text, at]));
  const [ours, theirs] = texts.map((sentences) => sentences.map((text) => numbers.get(text)));
  // common[i][j]: how many sentences match from our i and their j on.
  const common = Array.from({ length: ours.length + 1 }, () => new Uint16Array(theirs.length + 1));
  for (let i = ours.length - 1; i >= 0; i--) {
    for (let j = theirs.length - 1; j >= 0; j--)
      common[i][j] = ours[i] === theirs[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  }
  const boundaries = [0];
  // Unmatched sentences are aligned so that each side's last one ends at the same boundary.
  function fillUpTo(i: number, j: number): void {
    const matched = boundaries.at(-1)!;
    while (boundaries.length <= i) boundaries.push(Math.max(matched, j - i + boundaries.length));
  }
  for (let i = 0, j = 0; i < ours.length && j < theirs.length;) {
    if (ours[i] === theirs[j]) fillUpTo(++i, ++j);
    else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  fillUpTo(ours.length, theirs.length);
  return boundaries;
}
