// Apart from the others, so that a result is saved at once, whatever is being computed or opened.
import { exposeInParcels } from '../src/parcels';
import { deleteRun, loadRun, saveChanges, savedRunIds } from '../src/store/saved-runs';

const api = { savedRunIds, loadRun, saveChanges, deleteRun };
export type RunsApi = typeof api;

exposeInParcels(() => api);
