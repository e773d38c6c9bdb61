import { expect, test } from 'vitest';
import { continuationsOf, gpuEngine, largestDifference, logitsOf } from '../support/engine';
import { checkpointFolder, referenceCase } from '../support/files';

test("within WebGPU's default limits, every logit is within 0.001 of Transformers", async () => {
  const engine = await gpuEngine(checkpointFolder('tiny'), { minimal: true });
  expect(engine.runner.workspace.gpu.device.features.has('subgroups')).toBe(false);
  const logits = await logitsOf(engine, referenceCase('tiny.request'));
  expect(largestDifference(logits, referenceCase('tiny.expected').logits)).toBeLessThan(0.001);

  const { request, each_continuation } = referenceCase('tiny.sampling').greedy;
  expect(await continuationsOf(engine, request)).toEqual(Array(request.n).fill(each_continuation));
});
