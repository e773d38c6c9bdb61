import { expect, test } from 'vitest';
import { DENSE_PRESETS } from '../reference/dense-presets.mjs';
import { gpuEngine, largestDifference, logitsOf } from '../support/engine';
import { checkpointFolder, referenceCase } from '../support/files';

const presets = Object.keys(DENSE_PRESETS).filter((preset) => preset.startsWith('distil'));

test.each(presets)(
  "one layer of %s is within 0.002 of Transformers, within WebGPU's default limits",
  async (preset) => {
    const engine = await gpuEngine(checkpointFolder(preset), { minimal: true });
    const logits = await logitsOf(engine, referenceCase('distil.request'));
    expect(largestDifference(logits, referenceCase('dense.expected')[preset])).toBeLessThan(0.002);
    engine.dispose();
  },
);
