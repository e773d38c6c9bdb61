import { describe, expect, test } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import { parseTrajectory, stepTrace } from '../../src/datasets/doorkey/trajectory';
import { readoutPromptAt } from '../../src/measure/readout';
import { candidateTokens } from '../../src/models/candidates';
import { frameAnswer, framePrefix } from '../../src/models/framing';
import { TextCodec } from '../../src/models/text-codec';
import { promptText } from '../../src/tasks/prompt';
import { gpuEngine, largestDifference, logitsOf } from '../support/engine';
import { hasPublished, published, readJson, REAL_TRAJECTORY, referenceCase, vocabFolder } from '../support/files';

const HARMONY =
  '<|start|>system<|message|>Header<|end|><|start|>developer<|message|># Instructions\n\nRules\n\n<|end|><|start|>user<|message|>State<|end|><|start|>assistant';
const DEEPSEEK = '<｜begin▁of▁sentence｜>Rules<｜User｜>State<｜Assistant｜><think>\n';

test('a marker in text stays text, and the same marker in markup is one token', async () => {
  const codec = await TextCodec.load(nodeFolder('public/practice'));
  expect(codec.encode([{ markup: '<|end|>' }])).toHaveLength(1);
  expect(codec.decode(codec.encode([{ markup: '<|start|>é ' }, { text: 'a <|end|> 🙂' }]))).toBe('é a <|end|> 🙂');
});

test.each([
  [HARMONY, 'harmony', 'final', `${HARMONY}<|channel|>final<|message|>Hm.`],
  [DEEPSEEK, 'deepseek', 'final', `${DEEPSEEK}Hm.`],
  [HARMONY, 'deepseek', 'final', `${DEEPSEEK}Hm.`],
  [
    DEEPSEEK,
    'harmony',
    'analysis',
    `${HARMONY.slice(HARMONY.indexOf('<|start|>dev'))}<|channel|>analysis<|message|>Hm.`,
  ],
  ['State', 'qwen', 'analysis', '<|im_start|>user\nState<|im_end|>\n<|im_start|>assistant\n<think>\nHm.'],
])('%j is framed for %s', (prompt, family, channel, expected) => {
  expect(promptText(framePrefix(prompt, 'Hm.', family, channel))).toBe(expected);
});

test('a forced answer closes the reasoning once, and an unknown format is refused', () => {
  expect(promptText(frameAnswer(DEEPSEEK, 'Hm.\n</think>', 'deepseek'))).toBe(`${DEEPSEEK}Hm.\n</think>\n\n`);
  expect(() => framePrefix('<|user|>Hi<|bot|>', '', 'harmony', 'final')).toThrow('neither plain text');
});

test('candidates must be single, different tokens; openings are cut where they part', () => {
  expect(() => candidateTokens(['UP', 'SIDEWAYS'], [[1], [2, 3]])).toThrow('"SIDEWAYS" is 2 tokens');
  expect(() =>
    candidateTokens(
      ['A', 'B', 'BC'],
      [
        [9, 1],
        [9, 2],
        [9, 2, 3],
      ],
      true,
    ),
  ).toThrow('"BC"');
  expect(
    candidateTokens(
      ['A', 'B'],
      [
        [9, 1, 5],
        [9, 2],
      ],
      true,
    ),
  ).toEqual({ shared: [9], tokens: [1, 2] });
});

describe.skipIf(!hasPublished)("with gpt-oss-20b's tokenizer", () => {
  test('the real trajectory gives the published prompts and token ids, and the reference logits', async () => {
    const codec = await TextCodec.load(nodeFolder(vocabFolder()));
    const trace = stepTrace(parseTrajectory(readJson(REAL_TRAJECTORY), 'real.json'), 1);
    const examples = readJson(published('doorkey/data/readout-examples.json')).examples;
    expect(examples).toHaveLength(3);
    for (const { position_index, date, text, token_ids } of examples) {
      const prompt = readoutPromptAt(trace, position_index, date, 'harmony');
      expect([promptText(prompt), codec.encode(prompt)]).toEqual([text, token_ids]);
    }

    const request = readJson(published('reference/cases/vocab.request.json'));
    expect(
      request.sequences.map((_, boundary) => codec.encode(readoutPromptAt(trace, boundary, '2026-07-01', 'harmony'))),
    ).toEqual(request.sequences);
    const engine = await gpuEngine(vocabFolder());
    expect(largestDifference(await logitsOf(engine, request), referenceCase('vocab.expected').logits)).toBeLessThan(
      0.001,
    );
    expect(engine.usage.tokensComputed).toBe(2252);
    expect(codec.decode([200007, 200006, 173781, 200005, 17196, 200008, 201087])).toBe('assistantfinal');
  });
});
