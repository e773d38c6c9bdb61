import type { Config } from './checkpoint/config';

/**
 * Gives a position's [headSize / 2] pairs of cosine and sine, with YaRN's scaling.
 * Made on the CPU, as WGSL promises nothing for large angles, and rounded to float32 where Transformers rounds.
 */
export function rotaryTable({ headSize, rope }: Config): (position: number) => Float32Array {
  let frequencies = Array.from({ length: headSize / 2 }, (_, pair) => rope.rope_theta ** ((-2 * pair) / headSize));
  let gain = 1;
  if (rope.rope_type === 'yarn') {
    const pairWithTurns = (turns: number): number =>
      (headSize * Math.log(rope.original_max_position_embeddings / (turns * 2 * Math.PI))) /
      (2 * Math.log(rope.rope_theta));
    const [fast, slow] = [pairWithTurns(rope.beta_fast), pairWithTurns(rope.beta_slow)];
    const low = Math.max(rope.truncate ? Math.floor(fast) : fast, 0);
    const high = Math.min(rope.truncate ? Math.ceil(slow) : slow, headSize - 1);
    frequencies = frequencies.map((frequency, pair) => {
      const stretched = Math.min(Math.max((pair - low) / (high - low || 0.001), 0), 1);
      return frequency * (1 - stretched + stretched / rope.factor);
    });
    gain = rope.attention_factor ?? 1 + 0.1 * Math.log(Math.max(rope.factor, 1));
  }
  return (position) => {
    const turns = new Float32Array(headSize);
    frequencies.forEach((frequency, pair) => {
      const angle = Math.fround(position * Math.fround(frequency));
      turns[2 * pair] = Math.cos(angle) * gain;
      turns[2 * pair + 1] = Math.sin(angle) * gain;
    });
    return turns;
  };
}
