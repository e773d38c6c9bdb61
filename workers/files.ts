// Apart from the model's worker, so that a file opens at once while a job runs.
import { formatCsv, type TableRow } from '../src/datasets/csv';
import { cachedTraces, CorpusListing, openCorpusTrace, pathsOfId } from '../src/datasets/deception/corpus';
import { CorpusIndex } from '../src/datasets/deception/index-query';
import { readDocument } from '../src/datasets/documents';
import { loadPublishedStates, loadTrajectory } from '../src/datasets/doorkey/published';
import { cachedBytes, shelve, shelvedDocument, shelvedStates } from '../src/datasets/shelf';
import { fileCache } from '../src/hub/file-cache';
import { exposeInParcels } from '../src/parcels';
import { findChangePoints } from '../src/stats/change-points';
import type { ResampleRun } from '../src/store/run';
import type { Grid } from '../src/tasks/doorkey/grid';
import { optimalActions } from '../src/tasks/doorkey/planner';

const [index, listing] = [new CorpusIndex(), new CorpusListing()];

const api = {
  readDocument,
  shelve,
  shelvedDocument,
  shelvedStates,
  cachedBytes,
  clearCache: fileCache.clear,
  loadPublishedStates,
  loadTrajectory,
  loadIndex: index.load.bind(index),
  viewIndex: index.view.bind(index),
  openCorpusTrace,
  cachedTraces,
  pathsOfId,
  startListing: listing.start.bind(listing),
  continueListing: listing.next.bind(listing),
  findChangePoints,
  optimalActions: (grids: Grid[]) => grids.map(optimalActions),
  csvFile: (rows: TableRow[]) => new Blob([formatCsv(rows)]),
  jsonFile: (value: object) => new Blob([JSON.stringify(value)]),
  traceFile: async (run: ResampleRun) => (await import('../src/datasets/deception/write-trace')).gzippedTraceFile(run),
};
export type FilesApi = typeof api;

exposeInParcels(api);
