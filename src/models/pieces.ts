// What back ends that work on token ids have in common.
import { InputError } from '../input-error';
import type { Piece, SampleSettings } from './model';
import type { TextCodec } from './text-codec';

/** How many tokens may follow a prefix of this length. */
export function roomAfter(
  prefixTokens: number,
  { maxTokens, contextLimit }: SampleSettings,
  modelContext = Infinity,
): number {
  const context = Math.min(contextLimit, modelContext);
  if (prefixTokens >= context)
    throw new InputError(`The prefix has ${prefixTokens} tokens, which fills the context of ${context}.`);
  return Math.min(maxTokens, context - prefixTokens);
}

/** Turns tokens into pieces. A token can end in the middle of a character, and is then held until that is whole. */
export function pieceMaker(
  codec: TextCodec,
): (event: Omit<Piece, 'text' | 'tokens'> & { token: number | null }) => Piece {
  const held = new Map<string, number[]>();
  return ({ job, index, token, end }) => {
    const ids = (held.get(`${job} ${index}`) ?? []).concat(token ?? []);
    const text = codec.decode(ids);
    const whole = end !== undefined || !text.endsWith('\uFFFD');
    held.set(`${job} ${index}`, whole ? [] : ids);
    return { job, index, text: whole ? text : '', tokens: token === null ? 0 : 1, end };
  };
}

/** The indices 0 to count − 1, each time the nearest to the focus that is left. */
export function* nearestFirst(count: number, focus?: () => number): Generator<number> {
  for (const left = [...Array(count).keys()]; left.length > 0;) {
    const cursor = focus?.() ?? 0;
    left.sort((a, b) => Math.abs(a - cursor) - Math.abs(b - cursor));
    yield left.shift()!;
  }
}
