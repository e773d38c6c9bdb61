// The models that the WebLLM card shows.
import type { ModelRecord } from '@mlc-ai/web-llm';
import { findAdapter } from '../../engine/gpu/device';
import { offeredRecords, onHub, withdrawalOf } from './records';
import { deleteStored, isPartlyStored, isWhollyStored } from './storage';

export interface ListedModel {
  record: ModelRecord;
  /** Whether it can be loaded with no download. */
  stored: boolean;
  /** Why it can only be deleted. */
  withdrawal?: string;
}

/** The offered models, the user's own, and then any that is no longer offered but still takes space. */
export async function listWebLlm(gpu: GPU | undefined, hub: string, own: ModelRecord[]): Promise<ListedModel[]> {
  const prebuilt = (await import('@mlc-ai/web-llm')).prebuiltAppConfig.model_list;
  const adapter = await findAdapter(gpu);
  const records = [...offeredRecords(prebuilt, adapter?.features.has('shader-f16') ?? false), ...own];
  const listed: ListedModel[] = [];
  for (const record of records) {
    listed.push({ record, stored: await isWhollyStored(onHub(record, hub)), withdrawal: withdrawalOf(record) });
  }

  const listedFolders = new Set(records.map((record) => onHub(record, hub).model));
  for (const record of prebuilt) {
    const located = onHub(record, hub);
    if (listedFolders.has(located.model) || !(await isPartlyStored(located))) continue;
    listedFolders.add(located.model);
    const withdrawal = withdrawalOf(record) ?? 'This build is not one of those offered on this device.';
    listed.push({ record, stored: await isWhollyStored(located), withdrawal });
  }
  return listed;
}

export const deleteWebLlm = (record: ModelRecord, hub: string): Promise<void> => deleteStored(onHub(record, hub));
