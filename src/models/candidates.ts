import { InputError } from '../input-error';

/** The one token that stands for each candidate, and the tokens before it that all of them share. */
export function candidateTokens(
  texts: readonly string[],
  encoded: number[][],
  openings = false,
): { shared: number[]; tokens: number[] } {
  const long = encoded.findIndex((ids) => ids.length !== 1);
  if (!openings && long >= 0) {
    throw new InputError(
      `The candidate "${texts[long]}" is ${encoded[long].length} tokens for this model, and must be exactly one.`,
    );
  }
  const split = openings ? encoded[0].findIndex((id, at) => encoded.some((ids) => ids[at] !== id)) : 0;
  const tokens = encoded.map((ids) => ids[split]);
  const twin = tokens.findIndex((token, index) => token === undefined || tokens.indexOf(token) < index);
  if (twin >= 0)
    throw new InputError(`For this model no single token tells "${texts[twin]}" from the other candidates.`);
  return { shared: encoded[0].slice(0, split), tokens };
}
