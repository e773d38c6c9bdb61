// The part of the files' worker that the first screen does without.
import { csvFile, type TableRow } from '../src/datasets/csv';
import { cachedTraces, CorpusListing, openCorpusTrace, pathsOfId } from '../src/datasets/deception/corpus';
import { CorpusIndex } from '../src/datasets/deception/index-query';
import { gzippedTraceFile } from '../src/datasets/deception/write-trace';
import { loadPublishedStates, loadTrajectory } from '../src/datasets/doorkey/published';
import { analysisRows, timeseriesRows } from '../src/datasets/doorkey/timeseries';
import { cachedBytes, shelve, shelvedDocument, shelvedStates } from '../src/datasets/shelf';
import { fileCache } from '../src/hub/file-cache';
import { canMerge } from '../src/measure/merge';
import type { ReadoutRun } from '../src/store/run';
import type { Grid } from '../src/tasks/doorkey/grid';
import { optimalActions } from '../src/tasks/doorkey/planner';

const [index, listing] = [new CorpusIndex(), new CorpusListing()];

const citedTable = (measurement: string, rows: TableRow[]): Blob =>
  csvFile(rows.map((row) => ({ ...row, measurement })));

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
  timeseriesFile: (measurement: string, run: ReadoutRun) => citedTable(measurement, timeseriesRows(run)),
  analysisFile: (measurement: string, ...analysed: Parameters<typeof analysisRows>) =>
    citedTable(measurement, analysisRows(...analysed)),
  traceFile: gzippedTraceFile,
};
