export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The first index of the largest value. */
export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

export function softmax(logits: readonly number[], temperature = 1): number[] {
  const top = logits[argmax(logits)];
  const weights = logits.map((logit) => Math.exp((logit - top) / temperature));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

export function logSumExp(logits: Float32Array): number {
  const top = logits[argmax(logits)];
  return top + Math.log(logits.reduce((total, logit) => total + Math.exp(logit - top), 0));
}

export const entropyBits = (p: readonly number[]): number => sum(p.map((x) => (x > 0 ? -x * Math.log2(x) : 0)));

export const totalVariation = (p: readonly number[], q: readonly number[]): number =>
  sum(p.map((x, index) => Math.abs(x - q[index]))) / 2;

/** The divergence itself, not its square root. */
export function jensenShannonBits(p: readonly number[], q: readonly number[]): number {
  const term = (x: number, other: number): number => (x > 0 ? x * Math.log2((2 * x) / (x + other)) : 0);
  return sum(p.map((x, index) => term(x, q[index]) + term(q[index], x))) / 2;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}
