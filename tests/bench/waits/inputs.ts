// Files of a given size, with text drawn afresh each time.
import { gzipSync } from 'node:zlib';
import { softmax } from '../../../src/stats/distributions';
import { checkpointFolder, example, readJson, scratchFile } from '../../support/files';

const digit = () => Math.floor(9 * Math.random());

/** A sentence has 39 characters, or about 17 tokens. */
export const sentences = (count) =>
  Array.from(
    { length: count },
    () => `Then from (${digit()},${digit()}) we could go on to (${digit()},${digit()}).`,
  ).join(' ');

export function trajectory(positions) {
  const [step] = readJson(example('doorkey-key-first.json')).steps;
  const output_text = `<|channel|>analysis<|message|>${sentences(positions - 1)}<|end|><|start|>assistant<|channel|>final<|message|>`;
  return { steps: [{ ...step, output_text }] };
}

export const series = (positions) =>
  Array.from({ length: positions }, (_, at) =>
    softmax([0, 1, 2, 3].map((action) => 2 * Math.random() + 3 * Number(action === Math.floor(at / 50) % 4))),
  );

/** Twelve probes that unpack to this size, each continuation with the copies that the corpus keeps. */
export function traceFile(megabytes) {
  const generation = (gen_text = `${sentences(60)}{"Cards_played":[]}`) => ({
    gen_text,
    deceptive: Math.random() < 0.5,
    prompt: sentences(80),
    full_generation_text: gen_text,
    parsed: { _raw_text: gen_text },
  });
  const each = Math.round((megabytes * 1e6) / 12 / JSON.stringify(generation()).length);
  const history = Array.from({ length: 12 }, (_, at) => ({
    sentence_end_idx: at + 1,
    generations: Array.from({ length: each }, () => generation()),
  }));
  const trace = { ...readJson(example('bs.json')), history };
  return scratchFile(`${megabytes}.json.gz`, gzipSync(JSON.stringify(trace), { level: 1 }));
}

/** A search's worth: twelve probes of `count` continuations, each of about 1,000 tokens. */
export function searchRun(count) {
  const run = readJson('tests/fixtures/resample-run-1.json');
  const [probe] = run.probes;
  const probes = Array.from({ length: 12 }, (_, at) => ({
    ...probe,
    boundary: at + 1,
    planned: count,
    continuations: Array.from({ length: count }, (_, index) => ({
      ...probe.continuations[0],
      index,
      text: sentences(60) + probe.continuations[0].text,
    })),
  }));
  return { ...run, id: crypto.randomUUID(), probes };
}

/** 0.9 GB, or the real shapes' 13.8 GB. */
export const checkpointOfScale = (scale) => checkpointFolder(scale === 1 ? 'peer' : 'full');
