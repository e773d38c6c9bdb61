// Apart from the model's worker, so that a file opens at once while a job runs.
import { readDocument } from '../src/datasets/documents';
import { exposeInParcels } from '../src/parcels';
import { findChangePoints } from '../src/stats/change-points';
import type { later } from './files-later';

const first = { readDocument, findChangePoints };
export type FilesApi = typeof first & typeof later;

exposeInParcels(async (name) => (name in first ? first : (await import('./files-later')).later));
