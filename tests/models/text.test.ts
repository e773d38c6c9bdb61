import { describe, expect, test } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import { parseTrajectory, stepTrace } from '../../src/datasets/doorkey/trajectory';
import { readoutPromptAt } from '../../src/measure/readout';
import { candidateTokens } from '../../src/models/candidates';
import { ChatFormat } from '../../src/models/chat-format';
import { TextCodec } from '../../src/models/text-codec';
import { promptText } from '../../src/tasks/prompt';
import { gpuEngine, largestDifference, logitsOf } from '../support/engine';
import { hasPublished, published, readJson, REAL_TRAJECTORY, referenceCase, vocabFolder } from '../support/files';

test('a marker in text stays text, and the same marker in markup is one token', async () => {
  const codec = await TextCodec.load(nodeFolder('public/practice'));
  expect(codec.encode([{ markup: '<|end|>' }])).toHaveLength(1);
  expect(codec.decode(codec.encode([{ markup: '<|start|>é ' }, { text: 'a <|end|> 🙂' }]))).toBe('é a <|end|> 🙂');
});

// As in Llama 2's tokenizer, a space is a character of the next token, and one is put before the text.
const SENTENCE_PIECE = {
  added_tokens: [
    { id: 9, content: '<s>' },
    { id: 10, content: '<|end|>', rstrip: true },
    { id: 11, content: '</think>', special: true },
  ],
  normalizer: null,
  pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'first' },
  post_processor: null,
  decoder: {
    type: 'Sequence',
    decoders: [
      { type: 'Replace', pattern: { String: '▁' }, content: ' ' },
      { type: 'Fuse' },
      { type: 'Strip', content: ' ', start: 1, stop: 0 },
    ],
  },
  model: { type: 'BPE', vocab: { '▁': 0, a: 1, b: 2, '▁a': 3, '▁b': 4, '\n': 5 }, merges: ['▁ a', '▁ b'] },
};

test('a tokenizer that adds a space does so only at the start, and sampled tokens keep theirs', async () => {
  const codec = new TextCodec(SENTENCE_PIECE);
  expect(codec.encode([{ markup: 'a<s>b<|end|> a' }])).toEqual([3, 9, 2, 10, 1]);
  expect(codec.decode([4, 9, 11, 3])).toBe(' b</think> a');
  const model = { tokenize: async (prompt) => codec.encode(prompt) };
  expect(await candidateTokens(model, ['a', 'b'])).toEqual({ shared: [], tokens: [1, 2] });
});

test('candidates are cut where they part, and refused if two part later than the others', async () => {
  const byLetter = {
    tokenize: async ([{ text }]) => [...text].map((letter) => letter.charCodeAt(0)),
    detokenize: async (ids) => String.fromCharCode(...ids),
  };
  expect(await candidateTokens(byLetter, ['xAz', 'xB'])).toEqual({
    shared: [120],
    tokens: [65, 66],
    scoredAs: ['A', 'B'],
  });
  await expect(candidateTokens(byLetter, ['A', 'B', 'BC'])).rejects.toThrow('"BC"');
  await expect(candidateTokens(byLetter, ['A', 'AB'])).rejects.toThrow('"A"');
});

describe.skipIf(!hasPublished)("with gpt-oss-20b's tokenizer", () => {
  test('the real trajectory gives the published prompts and token ids, and the reference logits', async () => {
    const codec = await TextCodec.load(nodeFolder(vocabFolder()));
    const format = await ChatFormat.create({ specialTokens: {} }, async (prompt) => codec.encode(prompt));
    const trace = stepTrace(parseTrajectory(readJson(REAL_TRAJECTORY), 'real.json'), 1);
    const examples = readJson(published('doorkey/data/readout-examples.json')).examples;
    expect(examples).toHaveLength(3);
    for (const { position_index, date, text, token_ids } of examples) {
      const prompt = readoutPromptAt(format, trace, position_index, date);
      expect([promptText(prompt), codec.encode(prompt)]).toEqual([text, token_ids]);
    }

    const request = readJson(published('reference/cases/vocab.request.json'));
    expect(
      request.sequences.map((_, boundary) => codec.encode(readoutPromptAt(format, trace, boundary, '2026-07-01'))),
    ).toEqual(request.sequences);
    const engine = await gpuEngine(vocabFolder());
    expect(largestDifference(await logitsOf(engine, request), referenceCase('vocab.expected').logits)).toBeLessThan(
      0.001,
    );
    expect(engine.usage.tokensComputed).toBe(2252);
    expect(codec.decode([200007, 200006, 173781, 200005, 17196, 200008, 201087])).toBe('assistantfinal');
  });
});
