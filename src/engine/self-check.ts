// Compares this device's logits with published ones.
import { median } from '../stats/distributions';
import type { Engine } from './engine';
import type { JobWatch } from './session';

export interface GoldenPrompt {
  name: string;
  ids: number[];
  /** The highest logits after `position`, highest first. */
  rows: { position: number; ids: number[]; logits: number[] }[];
}

export interface PromptCheck {
  name: string;
  rows: number;
  topAgreements: number;
  median: number;
  largest: number;
  passed: boolean;
}

// Rounding can swap an expert, which moves one row by tenths and the later ones a little. A fault moves them all.
// Each prompt is judged alone, as a wrong window shows only in the long one.
export const TOLERANCE = { median: 0.05, largest: 1.5, topDisagreements: 1 };

export async function selfCheck(engine: Engine, prompts: GoldenPrompt[], watch: JobWatch): Promise<PromptCheck[]> {
  const rows = prompts.flatMap((prompt) => prompt.rows.map((row) => ({ ...row, prompt })));
  const candidates = [...new Set(rows.flatMap((row) => row.ids))];
  const sequences = rows.map(({ prompt, position }) => prompt.ids.slice(0, position + 1));
  const results: { prompt: GoldenPrompt; agrees: boolean; differences: number[] }[] = [];
  for await (const scores of engine.score({ ...watch, sequences, candidates, topTokens: 1 })) {
    for (const { index, logits, vocabulary } of scores) {
      const { prompt, ids, logits: published } = rows[index];
      const differences = ids.map((id, rank) => Math.abs(logits[candidates.indexOf(id)] - published[rank]));
      results.push({ prompt, differences, agrees: vocabulary!.top[0].token === ids[0] });
    }
  }
  return prompts.map((prompt) => {
    const own = results.filter((result) => result.prompt === prompt);
    const differences = own.flatMap((result) => result.differences);
    const check = {
      name: prompt.name,
      rows: own.length,
      topAgreements: own.filter((result) => result.agrees).length,
      median: median(differences),
      largest: Math.max(...differences),
    };
    const passed =
      check.median <= TOLERANCE.median &&
      check.largest <= TOLERANCE.largest &&
      check.topAgreements >= Math.max(1, check.rows - TOLERANCE.topDisagreements);
    return { ...check, passed };
  });
}
