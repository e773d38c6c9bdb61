/** A bijection on 32-bit words in which every input bit affects every output bit (MurmurHash3's finaliser). */
export function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return (word ^ (word >>> 16)) >>> 0;
}

/** Two words that name one random stream. */
export type RandomKey = readonly [number, number];

/** The key of the stream at a path of safe integers, such as [seed, continuation, step]. */
export function randomKey(...path: number[]): RandomKey {
  let [left, right] = [0x243f6a88, 0x9e3779b9];
  for (const part of path) {
    left ^= part;
    right ^= Math.floor(part / 2 ** 32);
    for (let round = 1; round <= 4; round++) [left, right] = [right, left ^ scramble(right + round)];
  }
  return [left >>> 0, right >>> 0];
}

/** Word `index` of a stream. The sampling kernel computes the same function. */
export function randomWord(key: RandomKey, index: number): number {
  return scramble(scramble(index + key[0]) ^ key[1]);
}

/** Successive numbers in [0, 1). */
export function randomStream(seed: number): () => number {
  const key = randomKey(seed);
  let index = 0;
  return () => randomWord(key, index++) / 2 ** 32;
}
