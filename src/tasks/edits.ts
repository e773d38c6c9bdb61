// Changes to a trace's sentences. The others keep their bounds, so that branches can be compared boundary by boundary.
import { taskById } from './catalogue';
import type { Trace } from './task';
import { spanText, type Span } from './text';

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

/** The original's boundary that answers to a branch's: after the same sentence, or after the one that it replaced. */
export function counterpart(branch: Trace, original: Trace, boundary: number): number {
  const [ours, theirs] = [branch, original].map(({ reasoning, sentences }) =>
    sentences.map((span) => spanText(reasoning, span)),
  );
  const sharedStart = ours.findIndex((text, index) => text !== theirs[index]);
  if (sharedStart < 0 ? boundary <= ours.length : boundary <= sharedStart) return boundary;
  return Math.max(sharedStart, boundary + theirs.length - ours.length);
}
