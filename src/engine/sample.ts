import { sum } from '../stats/distributions';
import { randomKey } from '../stats/random';
import type { Branch } from './branch';
import { hasSlidingLayers } from './checkpoint/config';
import type { Chain, Sampling } from './runner';
import type { JobWatch, Session } from './session';
import type { TreeNode } from './token-tree';
import { computePaths, countUncomputed } from './tree-pass';

export interface SampleJob {
  prefix: number[];
  seed: number;
  /** Which continuations to sample. Continuation i's random stream depends only on the seed and i. */
  indices: number[];
  maxTokens: number;
}

export interface SampleRequest extends JobWatch {
  /** They share the cache and the batch. */
  jobs: SampleJob[];
  sampling: Sampling;
}

export interface SampleEvent {
  job: number;
  index: number;
  /** Null for a stop token. */
  token: number | null;
  end?: 'stop' | 'length';
}

// A branch is admitted only with room for all to grow this many tokens, or it would soon be sent back to wait.
const HEADROOM_TOKENS = 32;

/** Decides which branches hold slots: as many as the lanes and the cache allow, oldest first. */
function schedule(session: Session, running: Branch[], waiting: Branch[], stems: (TreeNode | null)[]): void {
  const { tree, runner } = session;
  // A branch that has waited needs a slot for all its backlog in the full layers, and a batch's and a window's worth in the others.
  const { config } = session.checkpoint;
  const slidingNeed = hasSlidingLayers(config) ? runner.limits.rows + config.window : 0;
  const needed = (branches: Branch[], headroom = 0): number =>
    sum(branches.map(({ backlog }) => backlog + Math.min(backlog, slidingNeed) + headroom * tree.pool.perToken));

  while (running.length > runner.limits.lanes || (running.length > 0 && !tree.makeRoom(needed(running)))) {
    if (running.length === 1) throw session.cacheTooSmall();
    running.at(-1)!.stop(tree.pool);
    waiting.unshift(running.pop()!);
  }
  while (waiting.length > 0 && running.length < runner.limits.lanes) {
    const [next] = waiting;
    if (!tree.makeRoom(needed([...running, next], running.length > 0 ? HEADROOM_TOKENS : 0))) {
      if (running.length === 0) throw session.cacheTooSmall();
      break;
    }
    next.start(tree.pathTo(stems[next.job], next.prefix.length));
    running.push(waiting.shift()!);
  }
}

/** Splits a branch by the tokens that its members drew, and gives the parts that go on. */
function grow(
  session: Session,
  branch: Branch,
  drawn: number[],
  { maxTokens }: SampleJob,
  events: SampleEvent[],
): Branch[] {
  const { pool } = session.tree;
  const survivors = new Map<number, number[]>();
  for (const [member, index] of branch.members.entries()) {
    const token = drawn[member];
    const stopped = session.checkpoint.stopTokens.includes(token);
    const end = stopped ? 'stop' : branch.generated.length + 1 === maxTokens ? 'length' : undefined;
    events.push({ job: branch.job, index, token: stopped ? null : token, end });
    if (!end && !survivors.get(token)?.push(index)) survivors.set(token, [index]);
  }
  const groups = [...survivors.values()];
  const parts = groups.map((members, part) => (part === 0 ? branch : branch.fork(members, pool)));
  [...survivors.keys()].forEach((token, part) => parts[part].append(token));
  if (parts.length > 0) branch.members = groups[0];
  else branch.stop(pool);
  return parts;
}

/** Grows the `waiting` branches to their ends, yielding each step's tokens. On a failure the unfinished ones wait again. */
export async function* sampleTree(
  session: Session,
  request: SampleRequest,
  waiting: Branch[],
): AsyncGenerator<SampleEvent[]> {
  const { tree, runner, checkpoint } = session;
  const { jobs, sampling, signal } = request;
  const stems = jobs.map(({ prefix }) => (prefix.length > 1 ? tree.want(prefix.slice(0, -1)) : null));
  const ends = stems.filter((stem) => stem !== null);
  let running: Branch[] = [];

  try {
    const fresh = countUncomputed(ends);
    if (!tree.makeRoom(fresh * tree.pool.perToken)) throw session.cacheTooSmall();
    const firstSteps = sum(
      jobs.map((job) => Math.min(job.indices.length, runner.limits.lanes) * Math.min(job.maxTokens, HEADROOM_TOKENS)),
    );
    const slots = tree.pool.used + (fresh + firstSteps) * tree.pool.perToken;
    await session.prepare({ slots, rows: fresh, head: true }, request);
    const uncomputed = (): TreeNode[] => ends.filter((end) => end.slots.length === 0);
    for await (const _ of computePaths(session, uncomputed, () => false, request)) yield [];

    while (running.length + waiting.length > 0) {
      schedule(session, running, waiting, stems);
      const chains: Chain[] = [];
      let room = runner.limits.rows;
      for (const [lane, branch] of running.entries()) {
        chains.push(branch.advance(tree.pool, room - (running.length - lane - 1)));
        room -= chains[lane].tokens.length;
      }
      await session.forward(chains, { signal });
      if (hasSlidingLayers(checkpoint.config))
        for (const branch of running) branch.slide(tree.pool, checkpoint.config.window);

      const ready = running.filter((branch) => branch.backlog === 0);
      const drawings = ready.map(({ job, members, generated, seen }) => ({
        seen,
        keys: members.map((index) => randomKey(jobs[job].seed, index, generated.length)),
      }));
      const drawn = ready.length > 0 ? await runner.draw(drawings, sampling) : [];
      const events: SampleEvent[] = [];
      running = running.flatMap((branch) =>
        branch.backlog > 0 ? [branch] : grow(session, branch, drawn.shift()!, jobs[branch.job], events),
      );
      yield events;
    }
  } finally {
    for (const branch of running) branch.stop(tree.pool);
    waiting.unshift(...running);
    for (const end of ends) tree.release(end);
  }
}
