import { InputError } from '../input-error';
import type { Model, Score } from './model';

export interface CandidateTokens extends Pick<Score, 'scoredAs'> {
  /** The tokens with which all candidates begin. They join the prompt. */
  shared: number[];
  /** The first token of each in which they differ. */
  tokens: number[];
}

/** Some tokenizers put a space before a text. A candidate follows a prompt, so it is encoded after a line break. */
async function encodeWithin(model: Pick<Model, 'tokenize'>, texts: readonly string[]): Promise<number[][]> {
  const lead = await model.tokenize([{ text: '\n' }]);
  return Promise.all(
    texts.map(async (text) => {
      const ids = await model.tokenize([{ text: `\n${text}` }]);
      return lead.every((id, at) => ids[at] === id) ? ids.slice(lead.length) : model.tokenize([{ text }]);
    }),
  );
}

/** Each candidate is scored on the first token that tells the candidates apart. */
export async function candidateTokens(
  model: Pick<Model, 'tokenize' | 'detokenize'>,
  texts: readonly string[],
): Promise<CandidateTokens> {
  const encoded = await encodeWithin(model, texts);
  const differsAt = encoded[0].findIndex((id, at) => encoded.some((ids) => ids[at] !== id));
  const split = texts.length === 1 ? 0 : differsAt;
  const tokens = encoded.map((ids) => ids[split]);
  const twin = tokens.findIndex((token, index) => token === undefined || tokens.indexOf(token) < index);
  if (twin >= 0)
    throw new InputError(`For this model no single token tells "${texts[twin]}" from the other candidates.`);
  const shared = encoded[0].slice(0, split);
  if (encoded.every((ids) => ids.length === 1)) return { shared, tokens };
  return { shared, tokens, scoredAs: await Promise.all(tokens.map((token) => model.detokenize([token]))) };
}
