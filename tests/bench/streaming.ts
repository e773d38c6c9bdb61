// npm run bench:streaming. The bytes that gpt-oss-20b streams within each budget, and whether reading overlaps computing.
import { nodeFolder } from '../../src/cli/node-folder';
import { openCheckpoint } from '../../src/engine/checkpoint/checkpoint';
import { parseConfig } from '../../src/engine/checkpoint/config';
import { forecast } from '../../src/engine/gpu/forecast';
import { gpuEngineOf, logitsOf, randomTokens } from '../support/engine';
import { checkpointFolder, readJson } from '../support/files';

const gigabytes = (bytes) => Number((bytes / 1e9).toFixed(1));
const config = parseConfig(readJson('public/gpt-oss-20b.json').config);
const plans = [4, 6, 9].map((budget) => {
  const { seriesBytes, stepBytes, cacheTokens } = forecast(config, budget * 1e9, 2 ** 31);
  return {
    budget,
    cacheTokens,
    series: gigabytes(seriesBytes),
    ...Object.fromEntries(Object.entries(stepBytes).map(([count, bytes]) => [`step of ${count}`, gigabytes(bytes)])),
  };
});
console.table(plans);

// A slow disk is simulated by sleeping, which takes no core from a software adapter.
const DISK_BYTES_A_SECOND = 100e6;

async function pass(slow) {
  const checkpoint = await openCheckpoint(
    nodeFolder(checkpointFolder('peer', { num_hidden_layers: 6, vocab_size: 512 })),
  );
  let waited = 0;
  for (const source of slow ? new Set(checkpoint.tensors.map((tensor) => tensor.source)) : []) {
    const { read } = source;
    source.read = async (offset, target) => {
      const started = performance.now();
      await Promise.all([
        read(offset, target),
        new Promise((resolve) => setTimeout(resolve, (1000 * target.length) / DISK_BYTES_A_SECOND)),
      ]);
      if (target.length > 1e5) waited += performance.now() - started;
    };
  }
  const engine = await gpuEngineOf(checkpoint, { budget: 450e6 });
  const started = performance.now();
  await logitsOf(engine, { sequences: [randomTokens(320, 1)], candidates: [0] });
  engine.dispose();
  return {
    seconds: Math.round((performance.now() - started) / 100) / 10,
    'of which reading': Math.round(waited / 100) / 10,
    gigabytes: gigabytes(engine.runner.workspace.uploader.bytesRead),
  };
}
console.table({ 'cached files': await pass(false), 'a 100 MB/s disk': await pass(true) });
process.exit(0);
