import { readFileSync } from 'node:fs';
import { traceOf } from '../../../src/datasets/deception/read-trace';
import { parseTraceFile } from '../../../src/datasets/deception/trace-schema';
import { parseTrajectory, stepTrace } from '../../../src/datasets/doorkey/trajectory';
import { DEFAULT_SAMPLES, DEFAULT_SETTINGS, newResampleRun, resample } from '../../../src/measure/probe';
import { tallyProbe } from '../../../src/measure/rate';
import * as readout from '../../../src/measure/readout';
import type { Model } from '../../../src/models/model';
import { softmax } from '../../../src/stats/distributions';
import type { Subject } from '../../../src/store/run';
import { DECEPTIVE } from '../../../src/tasks/deception/environment';
import { ACTIONS } from '../../../src/tasks/doorkey/grid';
import { DEFAULT_DATE } from '../../../src/tasks/doorkey/readout-prompt';
import type { Trace } from '../../../src/tasks/task';

const readExample = (file: string): unknown => JSON.parse(readFileSync(`public/examples/${file}`, 'utf8'));
const subjectOf = (trace: Trace): Subject => ({ trace, source: { kind: 'file', name: trace.id } });
const percents = (values: number[]): string => values.map((value) => (100 * value).toFixed().padStart(4)).join('');

async function reportReadouts(model: Model, trace: Trace): Promise<void> {
  let run = readout.newReadoutRun(subjectOf(trace), model.info, DEFAULT_DATE);
  for await (const readouts of readout.measureReadouts(model, run)) run = readout.addReadouts(run, readouts);
  const series = run.readouts.map(({ logits }) => softmax(logits, readout.READOUT_TEMPERATURE));
  console.log(`  ${trace.id}`);
  for (const [index, action] of ACTIONS.entries()) {
    console.log(`    ${action.padEnd(5)}${percents(series.map((shares) => shares[index]))}`);
  }
}

async function reportRates(model: Model, trace: Trace): Promise<void> {
  const empty = newResampleRun(subjectOf(trace), model.info, { ...DEFAULT_SETTINGS, channel: 'analysis' });
  const rates = [];
  for (const boundary of readout.boundariesOf(trace)) {
    const { probes } = await resample(model, empty, boundary, DEFAULT_SAMPLES);
    const { count, graded } = tallyProbe(probes[0], DECEPTIVE);
    rates.push(count / graded);
  }
  console.log(`  ${trace.id}\n    rate ${percents(rates)}`);
}

export async function reportCurves(model: Model): Promise<void> {
  console.log('The examples, in per cent at boundaries 0, 1, 2, …');
  for (const { file, task } of readExample('index.json') as { file: string; task: string }[]) {
    if (task === 'doorkey') {
      const trajectory = parseTrajectory(readExample(file), file);
      for (const { stepId } of trajectory.steps) await reportReadouts(model, stepTrace(trajectory, stepId));
    } else {
      await reportRates(model, traceOf(parseTraceFile(readExample(file), file), file));
    }
  }
}
