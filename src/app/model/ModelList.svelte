<script lang="ts">
  import type { HubModel } from '../../hub/manifest';
  import { checkedAddress, DEFAULT_HUB } from '../../hub/network';
  import AddressField from '../controls/AddressField.svelte';
  import FileButton from '../controls/FileButton.svelte';
  import { downloads, keyOfRepo } from '../state/downloads.svelte';
  import { model } from '../state/model.svelte';
  import { settings } from '../state/settings';
  import ModelRow from './ModelRow.svelte';
  import RepoField from './RepoField.svelte';
  import { listRows } from './rows';

  const { pinned }: { pinned: HubModel } = $props();
  const stored = $derived((downloads.stored ?? []).map((each) => each.model));
  const rows = $derived(listRows(pinned, [...downloads.lookedUp.toReversed(), ...stored]));

  function useFolder(files: File[]): void {
    const paths = files.map((file) => ({ file, path: file.webkitRelativePath }));
    void model.use({ kind: 'folder', manifest: pinned, files: paths });
  }

  void downloads.refresh();
</script>

<!-- Another tab may have fetched or deleted one. -->
<svelte:window onfocus={() => downloads.refresh()} />

<section class="panel stack">
  <h2>Models <span class="tag">published weights, unmodified</span></h2>
  {#if downloads.storageProblem}<p class="warning" role="alert">{downloads.storageProblem}</p>{/if}
  <ul aria-label="Models">
    {#each rows as row (keyOfRepo(row.repo))}<ModelRow {row} />{/each}
  </ul>
  {#if stored.length > 0 && downloads.persistent === false}
    <p class="note">The browser has not promised to keep the downloads, and may delete them when the disk runs low.</p>
  {/if}
  <RepoField listed={rows.map((row) => keyOfRepo(row.repo))} />
  <AddressField
    label="The Hub’s address, or a mirror’s"
    check={checkedAddress}
    standard={DEFAULT_HUB}
    bind:value={settings.hub.value}
  />
  <div class="row">
    <FileButton label="Choose a checkpoint folder…" folder onpick={useFolder} />
    <span class="note">A folder is read in place, and nothing is uploaded.</span>
  </div>
</section>

<style>
  ul {
    margin: 0;
    padding: 0;
    border-bottom: 1px solid var(--line);
    list-style: none;
  }
</style>
