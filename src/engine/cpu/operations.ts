// The model's operations on one token, as plainly as they can be written.
import { softmax } from '../../stats/distributions';
import type { Config } from '../checkpoint/config';
import { dot } from './linear';

export interface CacheEntry {
  key: Float32Array; // [kvHeads, headSize], rotated
  value: Float32Array; // [kvHeads, headSize]
}

export function rmsNorm(input: Float32Array, gain: Float32Array, epsilon: number): Float32Array {
  const scale = 1 / Math.sqrt(dot(input, input) / input.length + epsilon);
  return input.map((value, at) => value * scale * gain[at]);
}

export function addScaled(target: Float32Array, source: Float32Array, scale = 1, offset = 0): void {
  for (let at = 0, length = target.length; at < length; at++) target[at] += scale * source[offset + at];
}

/** Turns element i with element i + half in every head, in place. `turns` holds a cosine and a sine for each pair. */
export function rotate(heads: Float32Array, turns: Float32Array): void {
  const half = turns.length / 2;
  for (let head = 0; head < heads.length; head += 2 * half) {
    for (let pair = 0; pair < half; pair++) {
      const [cos, sin, low, high] = [
        turns[2 * pair],
        turns[2 * pair + 1],
        heads[head + pair],
        heads[head + pair + half],
      ];
      heads[head + pair] = low * cos - high * sin;
      heads[head + pair + half] = high * cos + low * sin;
    }
  }
}

/** Normalises each head by itself, in place. */
export function normaliseHeads(heads: Float32Array, gain: Float32Array, epsilon: number): void {
  for (let start = 0; start < heads.length; start += gain.length)
    heads.set(rmsNorm(heads.subarray(start, start + gain.length), gain, epsilon), start);
}

/** A head's sink, where the model has them, is one more logit in its softmax, with no value. */
export function attend(
  queries: Float32Array,
  visible: CacheEntry[],
  sinks: Float32Array | undefined,
  { heads, kvHeads, headSize }: Config,
): Float32Array {
  const output = new Float32Array(queries.length);
  const scores = new Float64Array(visible.length);
  const weights = new Float64Array(visible.length);
  for (let head = 0; head < heads; head++) {
    const query = queries.subarray(head * headSize, (head + 1) * headSize);
    const accumulator = output.subarray(head * headSize, (head + 1) * headSize);
    const offset = Math.floor(head / (heads / kvHeads)) * headSize;
    const sink = sinks?.[head] ?? -Infinity;
    let peak = sink;
    for (let at = 0; at < visible.length; at++) {
      scores[at] = dot(query, visible[at].key, offset) / Math.sqrt(headSize);
      peak = Math.max(peak, scores[at]);
    }
    let mass = Math.exp(sink - peak);
    for (let at = 0; at < visible.length; at++) {
      weights[at] = Math.exp(scores[at] - peak);
      mass += weights[at];
    }
    for (let at = 0; at < visible.length; at++) addScaled(accumulator, visible[at].value, weights[at] / mass, offset);
  }
  return output;
}

/** The share of each chosen expert: a softmax over the highest logits alone. */
export function route(logits: Float32Array, chosen: number): Map<number, number> {
  const experts = [...logits.keys()].sort((a, b) => logits[b] - logits[a]).slice(0, chosen);
  const shares = softmax(experts.map((expert) => logits[expert]));
  return new Map(experts.map((expert, rank) => [expert, logits.every(Number.isFinite) ? shares[rank] : NaN]));
}

export const swiglu = (gates: Float32Array, linear: Float32Array): Float32Array =>
  gates.map((gate, at) => (gate / (1 + Math.exp(-gate))) * linear[at]);

/** gpt-oss's activation. Gates and linear parts alternate, and the gate is capped from above only. */
export function clampedSwiglu(input: Float32Array, limit: number): Float32Array {
  return new Float32Array(input.length / 2).map((_, at) => {
    const gate = Math.min(input[2 * at], limit);
    const linear = Math.min(Math.max(input[2 * at + 1], -limit), limit);
    return (gate / (1 + Math.exp(-1.702 * gate))) * (linear + 1);
  });
}
