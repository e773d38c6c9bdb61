import { InputError } from '../input-error';
import { parseRun, RUN_FORMAT, type Run } from '../store/run';
import { isObject } from '../tasks/answer-fields';
import type { Trace } from '../tasks/task';
import { hasPublishedRates, recordedProbes, traceOf, type RecordedProbe } from './deception/read-trace';
import { parseTraceFile } from './deception/trace-schema';
import { parseTrajectory, type Trajectory } from './doorkey/trajectory';
import { readJsonFile } from './json-file';

export interface TraceDocument {
  kind: 'trace';
  trace: Trace;
  probes: RecordedProbe[];
  hasPublishedRates: boolean;
}

/** What a file holds, without the text that it repeats. */
export type Document =
  { kind: 'trajectory'; trajectory: Trajectory } | TraceDocument | { kind: 'run'; run: Run; cursor: number | null };

export async function readDocument(blob: Blob, name: string): Promise<Document> {
  const json = await readJsonFile(new Uint8Array(await blob.arrayBuffer()), name);
  if (isObject(json) && json.format === RUN_FORMAT)
    return {
      kind: 'run',
      run: parseRun(json, name),
      cursor: Number.isInteger(json.cursor) ? Number(json.cursor) : null,
    };
  if (isObject(json) && 'steps' in json) return { kind: 'trajectory', trajectory: parseTrajectory(json, name) };
  if (isObject(json) && ('raw_text' in json || 'game' in json)) {
    const file = parseTraceFile(json, name);
    const trace = traceOf(file, name);
    return { kind: 'trace', trace, probes: recordedProbes(file, trace), hasPublishedRates: hasPublishedRates(file) };
  }
  throw new InputError(
    `${name} is not a DoorKey trajectory (it has no "steps"), a deception trace (no "raw_text") or a saved run.`,
  );
}
