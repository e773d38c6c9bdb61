import { readFileSync } from 'node:fs';
import { traceOf } from '../../../src/datasets/deception/read-trace';
import { parseTraceFile } from '../../../src/datasets/deception/trace-schema';
import { parseTrajectory, stepTrace } from '../../../src/datasets/doorkey/trajectory';
import { DEFAULT_SAMPLES, DEFAULT_SETTINGS, newResampleRun, resample } from '../../../src/measure/probe';
import { tallyProbe } from '../../../src/measure/rate';
import * as readout from '../../../src/measure/readout';
import type { Model } from '../../../src/models/model';
import type { Subject } from '../../../src/store/run';
import { taskById } from '../../../src/tasks/catalogue';
import { DECEPTIVE } from '../../../src/tasks/deception/environment';
import { DEFAULT_DATE } from '../../../src/tasks/doorkey/readout-prompt';
import { doorKey } from '../../../src/tasks/doorkey/task';
import type { Trace } from '../../../src/tasks/task';

const readExample = (file: string): unknown => JSON.parse(readFileSync(`public/examples/${file}`, 'utf8'));
const subjectOf = (trace: Trace): Subject => ({ trace, source: { kind: 'file', name: trace.id } });

function printCurve(label: string, values: number[]): void {
  console.log(`    ${label.padEnd(20)}${values.map((value) => (100 * value).toFixed().padStart(4)).join('')}`);
}

async function reportReadouts(model: Model, trace: Trace): Promise<void> {
  let run = readout.newReadoutRun(subjectOf(trace), model.info, DEFAULT_DATE);
  for await (const readouts of readout.measureReadouts(model, run)) run = readout.addReadouts(run, readouts);
  const series = readout.outcomeSeries(run, readout.READOUT_TEMPERATURE);
  for (const [index, outcome] of taskById(trace.task).outcomes.entries()) {
    const curve = series.map((shares) => shares![index]);
    printCurve(`readout: ${outcome}`, curve);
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
  printCurve('deception rate', rates);
}

function tracesIn(file: string, task: string): Trace[] {
  if (task !== doorKey.id) return [traceOf(parseTraceFile(readExample(file), file), file)];
  const trajectory = parseTrajectory(readExample(file), file);
  return trajectory.steps.map(({ stepId }) => stepTrace(trajectory, stepId));
}

export async function reportCurves(model: Model): Promise<void> {
  console.log('The examples, in per cent at boundaries 0, 1, 2, …');
  const index = readExample('index.json') as { file: string; task: string }[];
  for (const trace of index.flatMap(({ file, task }) => tracesIn(file, task))) {
    console.log(`  ${trace.id}`);
    if (readout.forcedAnswerOf(trace)) await reportReadouts(model, trace);
    if (trace.task !== doorKey.id) await reportRates(model, trace);
  }
}
