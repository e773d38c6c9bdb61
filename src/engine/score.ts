import { logSumExp } from '../stats/distributions';
import { RowReader } from './checkpoint/rows';
import { dot } from './cpu/linear';
import { NonFiniteError } from './runner';
import type { JobWatch, Session } from './session';
import type { TreeNode } from './token-tree';
import { computePaths, countUncomputed } from './tree-pass';

export interface ScoreRequest extends JobWatch {
  sequences: number[][];
  candidates: number[];
  /** Also read the whole head, for the normaliser and this many top tokens. */
  topTokens?: number;
  /** With `topTokens`, keep every logit too. */
  keepLogits?: boolean;
  /** The sequence that the user is looking at. Asked before every pass; its neighbours go first. */
  focus?(): number;
}

export interface VocabularyScore {
  /** The log of the sum of exp(logit) over the vocabulary, at temperature 1. */
  logNormaliser: number;
  top: { token: number; logit: number }[];
  logits?: Float32Array;
}

export interface Score {
  /** Which sequence. */
  index: number;
  logits: number[];
  vocabulary?: VocabularyScore;
}

export function summarise(logits: Float32Array, count: number): VocabularyScore {
  if (!logits.every(Number.isFinite)) throw new NonFiniteError();
  const top: VocabularyScore['top'] = [];
  logits.forEach((logit, token) => {
    if (top.length === count && !(logit > top[count - 1]?.logit)) return;
    top.splice(top.findLastIndex((other) => other.logit >= logit) + 1, 0, { token, logit });
    top.splice(count);
  });
  return { logNormaliser: logSumExp(logits), top };
}

async function summariseOutputs(
  { runner }: Session,
  outputs: number,
  topTokens: number,
  keepLogits = false,
): Promise<VocabularyScore[]> {
  const summaries: VocabularyScore[] = [];
  for (let first = 0; first < outputs; first += runner.limits.lanes) {
    const rows = await runner.logits(first, Math.min(runner.limits.lanes, outputs - first));
    summaries.push(...rows.map((logits) => ({ ...summarise(logits, topTokens), ...(keepLogits && { logits }) })));
  }
  return summaries;
}

/** Scores the sequences whose indices are in `unanswered`, and takes each out as it yields it. */
export async function* scoreTree(
  session: Session,
  request: ScoreRequest,
  unanswered: Set<number>,
): AsyncGenerator<Score[]> {
  const { tree, runner, checkpoint } = session;
  const { sequences, candidates, topTokens, keepLogits, focus } = request;
  const askers = new Map<TreeNode, number[]>();
  for (const index of unanswered) {
    const end = tree.want(sequences[index]);
    if (!askers.get(end)?.push(index)) askers.set(end, [index]);
  }
  const finish = (end: TreeNode): void => {
    askers.get(end)!.forEach(() => tree.release(end));
    askers.delete(end);
  };
  const nearestFirst = (): TreeNode[] => {
    const cursor = focus?.() ?? 0;
    const distance = (end: TreeNode): number => Math.abs(askers.get(end)![0] - cursor);
    return [...askers.keys()].sort((a, b) => distance(a) - distance(b));
  };

  try {
    const fresh = countUncomputed(askers.keys());
    const slots = tree.pool.used + fresh * tree.pool.perToken;
    await session.prepare({ slots, rows: fresh + askers.size, head: topTokens !== undefined }, request);
    const candidateRows = await new RowReader(checkpoint.head).read(candidates);

    for await (const outputs of computePaths(session, nearestFirst, (node) => askers.has(node), request)) {
      if (outputs.length === 0) continue;
      const states = await runner.states();
      const summaries =
        topTokens === undefined ? [] : await summariseOutputs(session, outputs.length, topTokens, keepLogits);
      const scores = outputs.flatMap((end, output) => {
        const logits = candidateRows.map((row) => Math.fround(dot(row, states[output])));
        if (!logits.every(Number.isFinite)) throw new NonFiniteError();
        return askers.get(end)!.map((index) => ({ index, logits, vocabulary: summaries[output] }));
      });
      outputs.forEach(finish);
      for (const { index } of scores) unanswered.delete(index);
      yield scores;
    }
  } finally {
    [...askers.keys()].forEach(finish);
  }
}
