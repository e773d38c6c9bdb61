import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine';
import { blobSource } from '../../src/engine/checkpoint/files';
import { distinctTokens, logitsOf } from '../support/engine';

/** An engine whose "logit" spells out, in base 4, the tokens that it finds in a node's slots. */
function spellingEngine(limits) {
  const cache = new Map();
  let states = [];
  const runner = {
    limits,
    prepare: async () => {},
    states: async () => states,
    async forward(chains) {
      for (const { tokens, start, path } of chains)
        tokens.forEach((token, at) => cache.set(path[2 * (start + at)], token));
      const spell = (path, length) => Array.from({ length }, (_, position) => cache.get(path[2 * position])).join('');
      states = chains.flatMap(({ start, path, outputs }) =>
        outputs.map((at) => Float32Array.of(parseInt(spell(path, start + at + 1), 4), 0)),
      );
    },
  };
  const head = {
    rows: 1,
    columns: 2,
    weights: { offset: 0, bytes: 4, source: blobSource(new Blob([Uint16Array.of(0x3f80, 0)])) },
  };
  return new Engine({ config: { vocabulary: 4, maxPositions: 99, sliding: [true, false] }, head }, runner);
}

const sequences = fc.array(fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 10 }), {
  minLength: 1,
  maxLength: 15,
});
const limits = (slots) =>
  fc.record({ slots, rows: fc.integer({ min: 1, max: 20 }), outputs: fc.integer({ min: 1, max: 5 }) });

test('every sequence sees exactly its own ancestors, whatever the limits and earlier calls', async () => {
  const property = fc.asyncProperty(
    fc.array(sequences, { maxLength: 3 }),
    limits(fc.integer({ min: 20, max: 60 })),
    async (calls, chosen) => {
      const engine = spellingEngine(chosen);
      for (const call of calls) {
        expect(await logitsOf(engine, { sequences: call, candidates: [0] })).toEqual(
          call.map((tokens) => [parseInt(tokens.join(''), 4)]),
        );
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('with room to spare, each distinct token is computed once', async () => {
  const property = fc.asyncProperty(sequences, limits(fc.constant(1000)), async (call, chosen) => {
    const engine = spellingEngine(chosen);
    await logitsOf(engine, { sequences: call, candidates: [0] });
    expect(engine.usage.tokensComputed).toBe(distinctTokens(call));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
