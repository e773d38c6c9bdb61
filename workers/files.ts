// Apart from the model's worker, so that a file opens at once while a job runs.
import { expose } from 'comlink';
import { runAsTraceFile } from '../src/datasets/deception/write-trace';
import { readDocument } from '../src/datasets/documents';
import type { ResampleRun } from '../src/store/run';

const api = {
  readDocument,
  traceFile: (run: ResampleRun) => new Blob([JSON.stringify(runAsTraceFile(run))], { type: 'application/json' }),
};
export type FilesApi = typeof api;

expose(api);
