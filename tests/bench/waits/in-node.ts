import { nodeFolder } from '../../../src/cli/node-folder';
import { parseTrajectory, stepTrace } from '../../../src/datasets/doorkey/trajectory';
import { blobSource } from '../../../src/engine/checkpoint/files';
import { hashSource } from '../../../src/hub/manifest';
import { boundariesOf, readoutPromptAt } from '../../../src/measure/readout';
import { TextCodec } from '../../../src/models/text-codec';
import { findChangePoints } from '../../../src/stats/change-points';
import { distancesFromFirst } from '../../../src/stats/series';
import { output } from '../../support/cli';
import { example, hasPublished, vocabFolder } from '../../support/files';
import { series, traceFile, trajectory } from './inputs';

export const NODE_SCENES = {
  async tokenizer({ scale, timed }) {
    if (!hasPublished) return;
    const codec = await timed('load its 28 MB', () => TextCodec.load(nodeFolder(vocabFolder())));
    const trace = stepTrace(parseTrajectory(trajectory(Math.ceil(36.6 * scale)), 't.json'), 0);
    await timed('37 prompts', () =>
      boundariesOf(trace).map((at) => codec.encode(readoutPromptAt(trace, at, '2026-07-01', 'harmony'))),
    );
  },

  async hash({ scale, timed }) {
    const source = blobSource(new Blob(Array(scale).fill(new Uint8Array(1e8))));
    await timed('100 MB', () => hashSource(source, {}));
  },

  async 'change points'({ scale, timed }) {
    const distances = distancesFromFirst(series(200 * scale));
    await timed('200 positions', () => findChangePoints(distances));
  },

  async 'command line'({ scale, timed }) {
    const trace = traceFile(3 * scale);
    await output(['--help']);
    await timed('grade 3 MB', () => output(['grade', trace]));
    await timed('resample 5', () => output(['resample', example('bs.json'), '--boundary', 1, '--n', 5 * scale]));
  },
};
