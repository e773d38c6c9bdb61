// Apart from the model's worker, so that a file opens at once while a job runs.
import { csvFile } from '../src/datasets/csv';
import { readDocument } from '../src/datasets/documents';
import { exposeInParcels } from '../src/parcels';
import { findChangePoints } from '../src/stats/change-points';
import type { later } from './files-later';

const first = {
  readDocument,
  findChangePoints,
  // An export may be the only copy of a run, so it must not need the network.
  csvFile,
  jsonFile: (value: object) => new Blob([JSON.stringify(value)]),
};
export type FilesApi = typeof first & typeof later;

exposeInParcels(async (name) => (name in first ? first : (await import('./files-later')).later));
