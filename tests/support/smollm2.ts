import { snapshotFolder } from '../../src/cli/hub-cache';
import { findModelFiles } from '../../src/cli/model-files';
import { referenceCase } from './files';

export const SMOLLM2 = referenceCase('smollm2');
export const SMOLLM2_NAME = `${SMOLLM2.repo}@${SMOLLM2.revision}`;

/** Fetches the real weights from the Hub into the Hugging Face cache, if they are not there. */
export async function smolLm2Folder() {
  await findModelFiles(SMOLLM2_NAME, { idsOnly: false, beforeDownload: async () => {} });
  return snapshotFolder(SMOLLM2.repo, SMOLLM2.revision);
}
