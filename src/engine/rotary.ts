import type { Config } from './checkpoint/config';
import type { Rope } from './checkpoint/rope-config';

const clampToUnit = (value: number): number => Math.min(Math.max(value, 0), 1);

/** How far a pair's wave is stretched for long contexts: from 0, not at all, to 1, by the whole factor. */
function stretchOf(rope: Exclude<Rope, { rope_type: 'default' }>, pair: number, headSize: number): number {
  const turnsOfFirstPair = rope.original_max_position_embeddings / (2 * Math.PI);
  if (rope.rope_type === 'llama3') {
    const turns = turnsOfFirstPair * rope.rope_theta ** ((-2 * pair) / headSize);
    return clampToUnit((rope.high_freq_factor - turns) / (rope.high_freq_factor - rope.low_freq_factor));
  }
  const pairWithTurns = (turns: number): number =>
    (headSize * Math.log(turnsOfFirstPair / turns)) / (2 * Math.log(rope.rope_theta));
  const fast = pairWithTurns(rope.beta_fast);
  const slow = pairWithTurns(rope.beta_slow);
  const low = Math.max(rope.truncate ? Math.floor(fast) : fast, 0);
  const high = Math.min(rope.truncate ? Math.ceil(slow) : slow, headSize - 1);
  return clampToUnit((pair - low) / (high - low || 0.001));
}

function frequencyOf(rope: Rope, pair: number, headSize: number): number {
  const exponent = Math.fround((2 * pair) / headSize);
  const plain = Math.fround(1 / Math.fround(rope.rope_theta ** exponent));
  if (rope.rope_type === 'default') return plain;
  const stretch = stretchOf(rope, pair, headSize);
  return Math.fround(plain * (1 - stretch + stretch / rope.factor));
}

/**
 * Gives a position's [headSize / 2] pairs of cosine and sine.
 * Made on the CPU, as WGSL promises nothing for large angles, and rounded to float32 where Transformers rounds.
 */
export function rotaryTable({ headSize, rope }: Config): (position: number) => Float32Array {
  const frequencies = Array.from({ length: headSize / 2 }, (_, pair) => frequencyOf(rope, pair, headSize));
  const gain = rope.rope_type === 'yarn' ? (rope.attention_factor ?? 1 + 0.1 * Math.log(Math.max(rope.factor, 1))) : 1;
  return (position) => {
    const turns = new Float32Array(headSize);
    frequencies.forEach((frequency, pair) => {
      const angle = Math.fround(position * frequency);
      turns[2 * pair] = Math.cos(angle) * gain;
      turns[2 * pair + 1] = Math.sin(angle) * gain;
    });
    return turns;
  };
}
