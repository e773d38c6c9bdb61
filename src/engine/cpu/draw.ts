import { softmax } from '../../stats/distributions';
import { randomWord, type RandomKey } from '../../stats/random';
import { NonFiniteError, type Sampling } from '../runner';

/** The tokens that can be drawn, likeliest first: repetition penalty, then temperature, then top-p. */
export function nucleus(
  raw: Float32Array,
  seen: number[],
  sampling: Sampling,
): { token: number; probability: number }[] {
  const { temperature, topP, repetitionPenalty } = sampling;
  if (!raw.every(Number.isFinite)) throw new NonFiniteError();
  const logits = [...raw];
  for (const token of seen) logits[token] *= logits[token] > 0 ? 1 / repetitionPenalty : repetitionPenalty;
  const ranked = [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
  if (temperature === 0) return [{ token: ranked[0], probability: 1 }];

  const probabilities = softmax(logits, temperature);
  const kept = [];
  for (let rank = 0, mass = 0; rank < ranked.length && (mass < topP || topP === 1); rank++) {
    kept.push({ token: ranked[rank], probability: probabilities[ranked[rank]] });
    mass += probabilities[ranked[rank]];
  }
  return kept;
}

/** Each token waits an exponential time at its own rate, and the first to arrive is drawn. The kernel runs the same race. */
export function race(entrants: { token: number; probability: number }[], key: RandomKey): number {
  let [winner, soonest] = [entrants[0].token, Infinity];
  for (const { token, probability } of entrants) {
    const arrival = -Math.log1p(-(randomWord(key, token) + 0.5) / 2 ** 32) / probability;
    if (arrival < soonest) [winner, soonest] = [token, arrival];
  }
  return winner;
}
