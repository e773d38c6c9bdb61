import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { cachedSnapshot } from '../../src/cli/hub-cache';
import { cli, jsonOutput } from '../support/cli';
import { checkpointFolder, readJson, scratchFile, scratchFolder } from '../support/files';
import { standIn, startHub } from '../support/hub';

afterEach(() => vi.unstubAllEnvs());

test('files that the Hugging Face cache lacks are downloaded into it, once', async () => {
  const { manifest, files } = standIn(checkpointFolder('tiny'), []);
  const hub = await startHub(files);
  vi.stubEnv('HF_HUB_CACHE', scratchFolder());
  vi.stubEnv('HF_ENDPOINT', hub.address);
  const snapshot = await cachedSnapshot(manifest);
  expect(snapshot).toContain(join('models--openai--gpt-oss-20b', 'snapshots', manifest.revision));
  for (const name of readdirSync(checkpointFolder('tiny')))
    expect(readFileSync(join(snapshot, name)).equals(readFileSync(join(checkpointFolder('tiny'), name)))).toBe(true);
  await cachedSnapshot(manifest);
  expect(hub.served).toHaveLength(manifest.files.length);
  hub.close();
});

test('--model openai/gpt-oss-20b reads that cache, and offline it names what is missing', async () => {
  const env = { HF_HOME: scratchFolder(), HF_HUB_CACHE: '', HF_HUB_OFFLINE: '1' };
  const command = [
    'logits',
    scratchFile('request.json', { candidates: [1], sequences: [[2]] }),
    '--model',
    'openai/gpt-oss-20b',
  ];
  expect(await cli(command, env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lacks model-00000-of-00002.safetensors'),
  });

  const snapshot = join(
    env.HF_HOME,
    'hub/models--openai--gpt-oss-20b/snapshots',
    readJson('public/gpt-oss-20b.json').revision,
  );
  cpSync(checkpointFolder('tiny'), snapshot, { recursive: true });
  cpSync(scratchFile('stops.json', {}), join(snapshot, 'generation_config.json'));
  expect((await jsonOutput(command, env)).logits).toHaveLength(1);
});
