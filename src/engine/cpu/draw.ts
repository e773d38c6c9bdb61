import { argmax } from '../../stats/distributions';
import { randomWord, type RandomKey } from '../../stats/random';
import { NonFiniteError, type Sampling } from '../runner';

export interface Entrant {
  token: number;
  probability: number;
}

/** The tokens that can be drawn: repetition penalty, then temperature, then top-p. */
export function nucleus(
  raw: Float32Array,
  seen: Iterable<number>,
  { temperature, topP, repetitionPenalty }: Sampling,
): Entrant[] {
  const logits = raw.slice();
  for (const token of seen) logits[token] *= logits[token] > 0 ? 1 / repetitionPenalty : repetitionPenalty;
  const top = argmax(logits);
  const weights = new Float64Array(logits.length);
  let total = 0;
  for (let token = 0; token < logits.length; token++) {
    if (!Number.isFinite(raw[token])) throw new NonFiniteError();
    total += weights[token] = Math.exp((logits[token] - logits[top]) / temperature);
  }
  if (temperature < 1e-20) return [{ token: top, probability: 1 }];

  // Tokens below this hold less than 1 − p together, so none is in the nucleus and they need not be sorted.
  const least = (total * (1 - topP)) / logits.length;
  const entrants: Entrant[] = [];
  for (let token = 0; token < logits.length; token++)
    if (weights[token] >= least) entrants.push({ token, probability: weights[token] / total });
  if (topP === 1) return entrants;
  let mass = 0;
  return entrants
    .sort((a, b) => b.probability - a.probability)
    .filter(({ probability }) => (mass += probability) - probability < topP);
}

/** Each token waits an exponential time at its own rate, and the first to arrive is drawn. The kernel runs the same race. */
export function race(entrants: Entrant[], key: RandomKey): number {
  let winner = { token: entrants[0].token, arrival: Infinity };
  for (const { token, probability } of entrants) {
    const arrival = -Math.log1p(-(randomWord(key, token) + 0.5) / 2 ** 32) / probability;
    if (arrival < winner.arrival) winner = { token, arrival };
  }
  return winner.token;
}
