import { wrap } from 'comlink';
import type { FilesApi } from '../../../workers/files';
import type { Instrument } from '../../measure/instrument';

export const instrument = wrap<Instrument>(
  new Worker(new URL('../../../workers/model.ts', import.meta.url), { type: 'module' }),
);

export const files = wrap<FilesApi>(
  new Worker(new URL('../../../workers/files.ts', import.meta.url), { type: 'module' }),
);

export const startDownloadWorker = (): Worker =>
  new Worker(new URL('../../../workers/download.ts', import.meta.url), { type: 'module' });
