import { totalmem } from 'node:os';
import { localFiles, nodeFolder } from '../../../src/cli/node-folder';
import { parseTrajectory, stepTrace } from '../../../src/datasets/doorkey/trajectory';
import { boundariesOf, readoutPromptAt } from '../../../src/measure/readout';
import { ChatFormat } from '../../../src/models/chat-format';
import { TextCodec } from '../../../src/models/text-codec';
import { findChangePoints } from '../../../src/stats/change-points';
import { distancesFromFirst } from '../../../src/stats/series';
import { output } from '../../support/cli';
import { gpuEngine } from '../../support/engine';
import { example, hasPublished, vocabFolder } from '../../support/files';
import { checkpointOfScale, series, traceFile, trajectory } from './inputs';

export const NODE_SCENES = {
  async tokenizer({ scale, timed }) {
    if (!hasPublished) return;
    const codec = await timed('load its 28 MB', () => TextCodec.load(nodeFolder(vocabFolder())));
    const format = await ChatFormat.create({ specialTokens: {} }, async (prompt) => codec.encode(prompt));
    // The published states' mean and largest. Ten times the largest is over the limit.
    for (const positions of scale === 1 ? [154, 366] : [154]) {
      const trace = stepTrace(parseTrajectory(trajectory(positions * scale), 't.json'), 0);
      await timed(`${positions} prompts`, () =>
        boundariesOf(trace).map((at) => codec.encode(readoutPromptAt(format, trace, at, '2026-07-01')).length),
      );
    }
  },

  async 'checkpoint in Node'({ scale, timed }) {
    const folder = checkpointOfScale(scale);
    await timed('hash it', () => Promise.all(localFiles(folder).map((file) => file.sha256({}))));
    const engine = await timed('compile the kernels', () => gpuEngine(folder, { budget: 0.6 * totalmem() }));
    await timed('load the weights', () => engine.session.prepare({ slots: 2000, rows: 1, head: true }, {}));
    engine.dispose();
  },

  async 'change points'({ scale, timed }) {
    const distances = distancesFromFirst(series(154 * scale));
    await timed('154 positions', () => findChangePoints(distances));
  },

  async 'command line'({ scale, timed }) {
    const trace = traceFile(3 * scale);
    await output(['--help']);
    await timed('grade 3 MB', () => output(['grade', trace]));
    await timed('resample 5', () => output(['resample', example('bs.json'), '--boundary', 1, '--n', 5 * scale]));
  },
};
