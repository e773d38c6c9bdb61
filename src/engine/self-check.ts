// Compares this device's logits with known ones.
import { median } from '../stats/distributions';
import { randomKey } from '../stats/random';
import type { Config } from './checkpoint/config';
import { nucleus, race } from './cpu/draw';
import type { Engine } from './engine';
import type { JobWatch } from './session';

export interface GoldenPrompt {
  name: string;
  ids: number[];
  /** The highest logits after `position`, highest first. */
  rows: { position: number; ids: number[]; logits: number[] }[];
}

export interface Tolerance {
  median: number;
  largest: number;
}

export interface PromptCheck {
  name: string;
  rows: number;
  topAgreements: number;
  median: number;
  largest: number;
  /** Of `DRAWS` tokens that the device drew after the prompt, those that the plain sampler draws from the same logits. */
  sameDraws?: number;
  passed: boolean;
}

// Rounding can swap an expert, which moves one row by tenths and the later ones a little. A fault moves them all.
export const toleranceFor = ({ experts }: Config): Tolerance =>
  experts > 0 ? { median: 0.05, largest: 1.5 } : { median: 0.002, largest: 0.02 };

const MAX_TOP_DISAGREEMENTS = 1;

export const DRAWS = 16;
const SAMPLING = { temperature: 0.7, topP: 0.9, repetitionPenalty: 1.1 };

async function countSameDraws(
  engine: Engine,
  outputs: { prefix: number[]; logits: Float32Array }[],
  watch: JobWatch,
): Promise<number[]> {
  const entrants = outputs.map(({ prefix, logits }) => nucleus(logits, [...new Set(prefix)], SAMPLING));
  const same = outputs.map(() => 0);
  const jobs = outputs.map(({ prefix }) => ({ prefix, seed: 1, indices: [...Array(DRAWS).keys()], maxTokens: 1 }));
  for await (const events of engine.sample({ ...watch, jobs, sampling: SAMPLING })) {
    for (const { job, index, token } of events) {
      const expected = race(entrants[job], randomKey(1, index, 0));
      if (token === (engine.checkpoint.stopTokens.includes(expected) ? null : expected)) same[job]++;
    }
  }
  return same;
}

/** Each prompt is judged alone, as a wrong window shows only in a long one. */
export async function checkPrompts(engine: Engine, prompts: GoldenPrompt[], watch: JobWatch): Promise<PromptCheck[]> {
  const tolerance = toleranceFor(engine.checkpoint.config);
  const rows = prompts.flatMap((prompt) => prompt.rows.map((row) => ({ ...row, prompt })));
  const candidates = [...new Set(rows.flatMap((row) => row.ids))];
  const sequences = rows.map(({ prompt, position }) => prompt.ids.slice(0, position + 1));
  const results: {
    prompt: GoldenPrompt;
    agrees: boolean;
    differences: number[];
    prefix: number[];
    logits: Float32Array;
  }[] = [];
  for await (const scores of engine.score({ ...watch, sequences, candidates, topTokens: 1, keepLogits: true })) {
    for (const { index, logits, vocabulary } of scores) {
      const { prompt, ids, logits: known } = rows[index];
      const { top, logits: all } = vocabulary!;
      // A readout's logits and a draw's come from the head by different routes.
      const differences = ids.map((id, rank) =>
        Math.max(Math.abs(logits[candidates.indexOf(id)] - known[rank]), Math.abs(all![id] - known[rank])),
      );
      results[index] = { prompt, differences, logits: all!, prefix: sequences[index], agrees: top[0].token === ids[0] };
    }
  }
  const sameDraws = await countSameDraws(
    engine,
    prompts.map((prompt) => results.findLast((result) => result.prompt === prompt)!),
    watch,
  );
  return prompts.map((prompt, place) => {
    const own = results.filter((result) => result.prompt === prompt);
    const differences = own.flatMap((result) => result.differences);
    const check = {
      name: prompt.name,
      rows: own.length,
      topAgreements: own.filter((result) => result.agrees).length,
      median: median(differences),
      largest: Math.max(...differences),
      sameDraws: sameDraws[place],
    };
    const passed =
      check.sameDraws >= DRAWS - 1 &&
      check.median <= tolerance.median &&
      check.largest <= tolerance.largest &&
      check.topAgreements >= Math.max(1, check.rows - MAX_TOP_DISAGREEMENTS);
    return { ...check, passed };
  });
}
