// The rows of the Model screen's list.
import { bytesOfFiles, type HubModel } from '../../hub/manifest';
import type { ModelSize } from '../../models/fit';
import { keyOfRepo } from '../state/downloads.svelte';
import offered from './offered-models.json';

export interface Row extends ModelSize {
  repo: string;
  purpose?: string;
  /** Known once the Hub has been asked. */
  revision?: string;
}

const rowOf = ({ repo, revision, config, floatType, files }: HubModel): Row => ({
  repo,
  revision,
  config,
  floatType,
  bytes: bytesOfFiles(files),
});

/** The offered models from the smallest up, then the user's own. What the Hub has said outranks our figures. */
export function listRows(pinned: HubModel, known: HubModel[]): Row[] {
  const purpose = 'For checking the published DoorKey readouts, and the deception traces that it wrote.';
  const standing: Row[] = [...offered, { ...rowOf(pinned), purpose }].sort((a, b) => a.bytes - b.bytes);
  const rows = new Map(standing.map((row) => [keyOfRepo(row.repo), row]));
  for (const model of known) rows.set(keyOfRepo(model.repo), { ...rows.get(keyOfRepo(model.repo)), ...rowOf(model) });
  return [...rows.values()];
}
