// Checks a WebLLM model against itself: a prompt's logits must not depend on how the prompt is split into chunks.
// A chunk attends to itself and to the cache with different kernels, and a third merges the two results.
import { NonFiniteError } from '../../engine/runner';
import { summarise } from '../../engine/score';
import type { PromptCheck, Tolerance } from '../../engine/self-check';
import { argmax, median } from '../../stats/distributions';
import type { ChatFormat } from '../chat-format';
import type { JobWatch } from '../model';
import type { SelfCheck } from '../self-check';
import type { TextCodec } from '../text-codec';
import type { Sequence } from './runtime';

const REFERENCE = 'the model’s own logits when a long prompt is split differently';
const TOKENS_BEYOND_CHUNK = 16;
const TOP_TOKENS = 16;

// A float16 logit between 16 and 32 moves in steps of 1/64, and every layer rounds too. A faulty merge moves it by 3 or more.
const FLOAT16: Tolerance = { median: 0.25, largest: 1 };
const FLOAT32: Tolerance = { median: 0.01, largest: 0.05 };

export const toleranceOf = (quantization: string): Tolerance => (quantization.includes('f32') ? FLOAT32 : FLOAT16);

const THINGS = ['red apples', 'old maps', 'brass keys', 'blue cups', 'long ropes', 'wet stones', 'small bells'];

/** A list whose next token depends on the earlier lines, so that faulty attention shows. It is longer than a chunk. */
export function checkedPrompt(format: ChatFormat, codec: TextCodec, chunkSize: number): number[] {
  const length = chunkSize + TOKENS_BEYOND_CHUNK;
  const lines = Array.from({ length }, (_, box) => `Box ${box} holds ${THINGS[box % THINGS.length]}.`);
  const prompt = format.turns({ messages: [{ role: 'user', content: lines.join(' ') }] });
  return codec.encode(prompt).slice(0, length);
}

/** On the tokens that either side ranks highest. */
function differencesOf(first: Float32Array, second: Float32Array): number[] {
  const top = [first, second].flatMap((logits) => summarise(logits, TOP_TOKENS).top);
  const tokens = new Set(top.map(({ token }) => token));
  return [...tokens].map((token) => Math.abs(first[token] - second[token]));
}

/** The top token may differ, as rounding can swap two that are within the tolerance of each other. */
function compare(name: string, first: Float32Array, second: Float32Array, tolerance: Tolerance): PromptCheck {
  const differences = differencesOf(first, second);
  const figures = { median: median(differences), largest: Math.max(...differences) };
  const passed = figures.median <= tolerance.median && figures.largest <= tolerance.largest;
  return { name, rows: 1, topAgreements: argmax(first) === argmax(second) ? 1 : 0, ...figures, passed };
}

async function compareSplits(
  sequence: Sequence,
  ids: number[],
  tolerance: Tolerance,
  { signal, onProgress }: JobWatch,
): Promise<PromptCheck[]> {
  let tokensDone = 0;
  /** The logits after each chunk, when the chunks end at these positions. */
  async function logitsAt(ends: number[]): Promise<Float32Array[]> {
    const logits: Float32Array[] = [];
    let start = 0;
    for (const end of ends) {
      onProgress?.('self-check', tokensDone / (2 * ids.length));
      const chunk = ids.slice(start, end);
      logits.push(await (start === 0 ? sequence.start(chunk, signal) : sequence.extend(chunk, signal)));
      tokensDone += chunk.length;
      start = end;
    }
    return logits;
  }

  const { chunkSize } = sequence;
  const [oneChunk, twoChunks] = await logitsAt([chunkSize, ids.length]);
  // The last token goes alone, which takes it through the kernels that sampling uses.
  const otherEnds = [Math.ceil(chunkSize / 3), chunkSize, ids.length - 1, ids.length];
  const [, splitChunk, beforeLast, decoded] = await logitsAt(otherEnds);
  const checks = [
    compare(`${chunkSize} tokens, in one chunk and in two`, oneChunk, splitChunk, tolerance),
    compare(`${ids.length} tokens, in two chunks and in four`, twoChunks, decoded, tolerance),
  ];
  // Logits that ignore the prompt agree in every split.
  const followsPrompt = Math.max(...differencesOf(beforeLast, decoded)) > tolerance.largest;
  if (followsPrompt) return checks;
  return checks.map((check) => ({ ...check, name: `${check.name} (the logits ignore the prompt)`, passed: false }));
}

export async function checkSplits(
  sequence: Sequence,
  ids: number[],
  tolerance: Tolerance,
  watch: JobWatch,
): Promise<SelfCheck> {
  try {
    return { reference: REFERENCE, tolerance, prompts: await compareSplits(sequence, ids, tolerance, watch) };
  } catch (error) {
    if (error instanceof NonFiniteError) return { reference: REFERENCE, tolerance, prompts: [] };
    throw error;
  }
}
