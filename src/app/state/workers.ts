import { wrap } from 'comlink';
import type { FilesApi } from '../../../workers/files';
import type { RunsApi } from '../../../workers/runs';
import { wrapInParcels } from '../../parcels';
import type { Instrument } from '../../measure/instrument';
import { firstAnswer } from '../../worker-start';

const modelWorker = new Worker(new URL('../../../workers/model.ts', import.meta.url), { type: 'module' });
export const instrument = wrap<Instrument>(modelWorker);
export const instrumentStarted = firstAnswer(modelWorker);

export const files = wrapInParcels<FilesApi>(
  new Worker(new URL('../../../workers/files.ts', import.meta.url), { type: 'module' }),
);

export const savedRuns = wrapInParcels<RunsApi>(
  new Worker(new URL('../../../workers/runs.ts', import.meta.url), { type: 'module' }),
);

export const startDownloadWorker = (): Worker =>
  new Worker(new URL('../../../workers/download.ts', import.meta.url), { type: 'module' });
