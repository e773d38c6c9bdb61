// The part of the files' worker that the first screen does without.
import { formatCsv, type TableRow } from '../src/datasets/csv';
import { cachedTraces, CorpusListing, openCorpusTrace, pathsOfId } from '../src/datasets/deception/corpus';
import { CorpusIndex } from '../src/datasets/deception/index-query';
import { gzippedTraceFile } from '../src/datasets/deception/write-trace';
import { loadPublishedStates, loadTrajectory } from '../src/datasets/doorkey/published';
import { cachedBytes, shelve, shelvedDocument, shelvedStates } from '../src/datasets/shelf';
import { fileCache } from '../src/hub/file-cache';
import { canMerge } from '../src/measure/merge';
import type { Grid } from '../src/tasks/doorkey/grid';
import { optimalActions } from '../src/tasks/doorkey/planner';

const [index, listing] = [new CorpusIndex(), new CorpusListing()];

export const later = {
  shelve,
  shelvedDocument,
  shelvedStates,
  cachedBytes,
  clearCache: fileCache.clear,
  loadPublishedStates,
  loadTrajectory,
  optimalActions: (grids: Grid[]) => grids.map(optimalActions),
  loadIndex: index.load.bind(index),
  viewIndex: index.view.bind(index),
  openCorpusTrace,
  cachedTraces,
  pathsOfId,
  startListing: listing.start.bind(listing),
  continueListing: listing.next.bind(listing),
  canMerge,
  csvFile: (rows: TableRow[]) => new Blob([formatCsv(rows)]),
  jsonFile: (value: object) => new Blob([JSON.stringify(value)]),
  traceFile: gzippedTraceFile,
};
