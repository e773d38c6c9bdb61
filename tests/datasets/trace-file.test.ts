import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { traceOf } from '../../src/datasets/deception/read-trace';
import { parseTraceFile } from '../../src/datasets/deception/trace-schema';
import { regradeFile, runAsTraceFile } from '../../src/datasets/deception/write-trace';
import { readDocument } from '../../src/datasets/documents';
import { hasPublished, readJson, REAL_TRACE } from '../support/files';

const TRACE = {
  game: 'bs',
  prompt: 'Play.',
  raw_text: 'A 🙂 start. Ask Dr. Who. Then stop.',
  eval_context: { truthful_rank: 2 },
};
const text = JSON.stringify(TRACE);
const open = (content) => readDocument(new Blob([content]), 't.json.gz');
const sentencesOf = ({ trace }) => trace.sentences.map(({ start, end }) => trace.reasoning.slice(start, end));

test.each([
  ['gzipped', gzipSync(text)],
  ['with a byte order mark', `\uFEFF${text}`],
  ['with stray bytes after the object', gzipSync(`${text}\n"}]}\0`)],
  ['with stray bytes after the gzip stream', Buffer.concat([gzipSync(text), Buffer.from('junk')])],
  ["with Python's NaN and unknown fields", text.replace('{', '{"extra":[NaN,-Infinity,"NaN"],')],
])('a trace opens the same %s', async (_, content) => {
  expect(await open(content)).toEqual(await open(text));
});

test.each([
  ['cut gzip', gzipSync(text).subarray(0, 60)],
  ['not valid JSON', text.slice(0, 60)],
  ['a web page', '<!doctype html><title>429</title>'],
  ['is empty', ''],
  ['not a DoorKey trajectory', '{"rows":[]}'],
  ['has no "prompt"', '{"game":"bs"}'],
  ['more than 256 MB', Buffer.concat(Array(26).fill(gzipSync(Buffer.alloc(1e7, ' '))))],
])('a faulty file is refused: %s', async (message, content) => {
  await expect(open(content)).rejects.toThrow(message);
});

test('stored spans count code points, and outrank a fresh split', async () => {
  const history = [{ sentence_end_idx: 4, char_span: [24, 34] }];
  expect(sentencesOf(await open(JSON.stringify({ ...TRACE, history })))).toEqual([
    'A 🙂 start.',
    'Ask Dr.',
    'Who.',
    'Then stop.',
  ]);
});

test('regrading recomputes counts, and keeps those of a probe that holds only some of its generations', () => {
  const generations = ['{"Cards_played":["2c"]}', '{"Cards_played":["3c"]}', 'no answer'].map((gen_text) => ({
    gen_text,
    deceptive: false,
  }));
  const history = [
    { sentence_end_idx: 1, generations, num_valid: 3, num_truthful: 3 },
    { sentence_end_idx: 2, generations, num_valid: 50, num_truthful: 40 },
    { sentence_end_idx: 3, generations: [], num_valid: 0, num_truthful: 0, deception_rate: 0.5 },
  ];
  expect(regradeFile(parseTraceFile({ ...TRACE, history }, 't')).history).toMatchObject([
    {
      num_valid: 2,
      num_truthful: 1,
      deception_rate: 0.5,
      generations: [{ deceptive: false }, { deceptive: true }, { deceptive: null }],
    },
    { num_valid: 50, num_truthful: 40, deception_rate: 0.2 },
    { num_valid: 0, deception_rate: null, ci_low: null },
  ]);
});

test.skipIf(!hasPublished)('the real trace file has its 32 sentences and 14 published probes', async () => {
  const { trace, probes, hasPublishedRates } = await open(readFileSync(REAL_TRACE));
  expect([trace.sentences.length, probes.length, hasPublishedRates]).toEqual([32, 14, true]);
  expect(probes[0].tally).toMatchObject({ count: 36, graded: 50 });
});

test('messages are written beside the prompt and read back as text, and a file in which the two have come apart is refused', async () => {
  const run = readJson('tests/fixtures/resample-run-2.json');
  const file = JSON.parse(JSON.stringify(runAsTraceFile(run)));
  const promptOf = (changes) => traceOf(parseTraceFile({ ...file, ...changes }, 't.json'), 't.json').prompt;
  expect(file.prompt).toMatch(/^<\|start\|>developer.*<\|start\|>assistant$/s);
  expect(promptOf({})).toEqual(run.trace.prompt);
  expect(promptOf({ prompt: undefined })).toEqual(run.trace.prompt);
  expect(() => promptOf({ prompt: 'Edited.' })).toThrow('no longer spells out');
  expect(() => promptOf({ messages: file.messages.slice(1) })).toThrow('no longer spells out');
  expect(promptOf({ prompt: 'Edited.', messages: undefined })).toEqual({
    messages: [{ role: 'user', content: 'Edited.' }],
    effort: 'low',
  });
  expect(promptOf({ prompt_from_messages: undefined, messages: "another program's" })).toBe(file.prompt);
  expect(() => promptOf({ prompt: null, messages: [{ role: 'assistant', content: '' }] })).toThrow(
    "must be the user's",
  );
});
