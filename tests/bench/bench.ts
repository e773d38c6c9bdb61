// npm run bench -- [--preset peer|full|smollm2] [--gguf FILE] [--llama FOLDER] [--gpu-memory MB] [--quick]
// Checks parity and stability, times both jobs beside llama.cpp, and profiles the kernels. docs/performance.md has the method.
import { parseArgs } from 'node:util';
import { dawn } from '../../src/cli/dawn';
import { diskMemory } from '../../src/cli/disk-memory';
import { continuationsOf, gpuEngine, largestDifference, logitsOf, randomTokens } from '../support/engine';
import { checkpointFolder, referenceCase } from '../support/files';
import { smolLm2Folder } from '../support/smollm2';
import { peer } from './peer';
import { ceilings, profile, withTimestamps } from './profile';

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: {
    preset: { ...text, default: 'peer' },
    gguf: text,
    llama: text,
    'gpu-memory': { ...text, default: '20000' },
    quick: { type: 'boolean' },
  },
});
const [FIRST_PROMPT, QUESTION, SENTENCE, BULK] = [391, 36, 12, 512];
// `full` is for real GPUs. They take a probe of real length, on which attention counts, in a few seconds.
const [PREFIX, STEPS, PEER_STEPS] = options.preset === 'full' ? [640, 256, 256] : [128, 4, 2];
const PROFILED_STEPS = 4;

const open = async (preset) =>
  gpuEngine(preset === 'smollm2' ? await smolLm2Folder() : checkpointFolder(preset), {
    gpu: withTimestamps(await dawn()),
    memory: diskMemory(),
    budget: options['gpu-memory'] * 1e6,
  });
const engine = await open(options.preset);
const fresh = (length) =>
  randomTokens(length, Math.floor(2 ** 40 * Math.random()), engine.checkpoint.config.vocabulary);
console.log(`${engine.runner.device}, the ${options.preset} checkpoint`, engine.runner.workspace.tiling);

// Races show only on real GPUs, and there as results that differ from run to run.
for (const [preset, checked] of options.quick
  ? []
  : [['tiny', await open('tiny')], ...(options.preset === 'full' ? [['full', engine]] : [])]) {
  const results = [];
  for (let run = 0; run < 3; run++) {
    checked.session.tree.makeRoom(Infinity);
    const logits = await logitsOf(checked, referenceCase(`${preset}.request`));
    results.push({ logits, tokens: await continuationsOf(checked, { prefix: [1, 2, 3], n: 50, max_tokens: 3 }) });
  }
  const [difference, stable] = [
    largestDifference(results[0].logits, referenceCase(`${preset}.expected`).logits),
    new Set(results.map((result) => JSON.stringify(result))).size === 1,
  ];
  console.log(
    `${preset}: largest difference from Transformers ${difference.toFixed(6)}; three runs ${stable ? 'identical' : 'DIFFER'}`,
  );
  if (!(difference < 0.001 && stable)) process.exit(1);
}

async function scoringSeconds(sequences) {
  const [started, loading] = [performance.now(), engine.usage.loadingSeconds];
  await logitsOf(engine, { sequences, candidates: fresh(4) });
  return (performance.now() - started) / 1000 - (engine.usage.loadingSeconds - loading);
}

function series(boundaries) {
  const [trunk, question] = [fresh(FIRST_PROMPT - QUESTION + SENTENCE * boundaries), fresh(QUESTION)];
  return Array.from({ length: boundaries }, (_, at) => [
    ...trunk.slice(0, FIRST_PROMPT - QUESTION + SENTENCE * at),
    ...question,
  ]);
}

/** Hot enough that no two continuations are the same, as those would be computed once. `steps` wraps the timed part. */
async function stepSeconds(count, length = STEPS, steps = (work) => work()) {
  const jobs = [{ prefix: fresh(PREFIX), seed: fresh(1)[0], indices: [...Array(count).keys()], maxTokens: 1 + length }];
  const results = engine.sample({ jobs, sampling: { temperature: 20, topP: 0.9, repetitionPenalty: 1.1 } });
  await results.next();
  const started = performance.now();
  await steps(async () => {
    for await (const _ of results);
  });
  return (performance.now() - started) / 1000 / length;
}

const theirs = options.gguf && peer(options.gguf, options.llama);
let seriesCalls;
const theirSeries = (boundaries) => {
  seriesCalls ??= { first: theirs.promptSeconds(FIRST_PROMPT), next: theirs.promptSeconds(QUESTION + SENTENCE, 3) };
  return seriesCalls.first + (boundaries - 1) * seriesCalls.next;
};
const WORK = [
  ...(options.quick ? [40] : [40, 154]).map((count) => [
    `series of ${count} boundaries`,
    () => scoringSeconds(series(count)),
    () => theirSeries(count),
  ]),
  ['a step of 50 continuations', () => stepSeconds(50), () => theirs.batchStepSeconds(PREFIX, 50, PEER_STEPS)],
  [`prefill of ${BULK} tokens`, () => scoringSeconds([fresh(BULK)]), () => theirs.promptSeconds(BULK)],
  ['a step of one continuation', () => stepSeconds(1), () => theirs.loneStepSeconds(STEPS)],
];
const round = (value) => Number(value.toPrecision(3));
const rows = {};
for (const [name, ours, other] of WORK) {
  const [seconds, peerSeconds] = [await ours(), theirs && other()];
  rows[name] = {
    seconds: round(seconds),
    ...(theirs && { 'llama.cpp': round(peerSeconds), ratio: round(peerSeconds / seconds) }),
  };
}
console.table(rows);
console.log(`${round(50 / rows['a step of 50 continuations'].seconds)} tokens a second over 50 continuations`);

const { workspace } = engine.runner;
const ceiling = await ceilings(workspace.gpu);
console.log(
  `Ceilings: ${round(ceiling.operations / 1e9)} GFLOPS, ${round(ceiling.bytes / 1e9)} GB/s. Bytes are those of the weights bound.`,
);
async function report(title, work) {
  const kernels = await profile(workspace, work);
  const total = kernels.reduce((sum, kernel) => sum + kernel.seconds, 0);
  const share = (amount, seconds, most) =>
    amount ? `${round(amount / seconds / 1e9)} (${Math.round((100 * amount) / seconds / most)}%)` : '';
  console.log(title);
  console.table(
    Object.fromEntries(
      kernels.map(({ kernel, seconds, operations, bytes }) => [
        kernel,
        {
          ms: round(1000 * seconds),
          '%': Math.round((100 * seconds) / total),
          GFLOPS: share(operations, seconds, ceiling.operations),
          'GB/s': share(bytes, seconds, ceiling.bytes),
        },
      ]),
    ),
  );
}
await report('A series of 10 boundaries', () => scoringSeconds(series(10)));
await stepSeconds(50, PROFILED_STEPS, (work) => report(`${PROFILED_STEPS} steps of 50 continuations`, work));
process.exit(0);
