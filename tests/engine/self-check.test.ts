import { expect, test } from 'vitest';
import { checkPrompts, DRAWS } from '../../src/engine/self-check';
import { cpuEngine, gpuEngine, logitsOf, randomTokens } from '../support/engine';
import { checkpointFolder } from '../support/files';

test('a sound device passes however flat the distribution is, and a prompt whose logits are off fails alone', async () => {
  const folder = checkpointFolder('vocab');
  const [sequences, candidates] = [[1, 2, 3].map((seed) => randomTokens(5, seed)), [...Array(201088).keys()]];
  const prompts = (await logitsOf(await cpuEngine(folder), { sequences, candidates })).map((all, at) => {
    const ids = candidates.toSorted((a, b) => all[b] - all[a]).slice(0, 4);
    const logits = ids.map((id) => all[id] + (at === 2 ? 0.1 : 0));
    return { name: String(at), ids: sequences[at], rows: [{ position: 4, ids, logits }] };
  });
  expect(await checkPrompts(await gpuEngine(folder), prompts, {})).toMatchObject(
    [true, true, false].map((passed) => ({ passed, sameDraws: DRAWS })),
  );
});
