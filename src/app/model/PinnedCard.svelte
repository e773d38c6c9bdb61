<script lang="ts">
  import { bytesOfFiles, type PinnedModel } from '../../hub/manifest';
  import { checkedAddress, DEFAULT_HUB } from '../../hub/network';
  import AddressField from '../controls/AddressField.svelte';
  import FileButton from '../controls/FileButton.svelte';
  import { bytes, duration } from '../format';
  import { download } from '../state/download.svelte';
  import { model } from '../state/model.svelte';
  import { settings } from '../state/settings';
  import { instrument } from '../state/workers';

  const { manifest, hasAdapter }: { manifest: PinnedModel; hasAdapter: boolean } = $props();
  const total = $derived(bytesOfFiles(manifest.files));
  const { stored, progress, running, bytesPerSecond } = $derived(download);
  const inUse = $derived(model.choice?.kind === 'download' && !model.problem);

  function remove(): void {
    if (confirm(`Delete the ${bytes(stored!.used)} that were downloaded?`)) void download.remove();
  }

  void download.refresh();
</script>

<section class="panel stack">
  <h2>gpt-oss-20b <span class="tag">published weights, unmodified</span></h2>
  <p>
    It takes {bytes(total)} of disk.
    {#await instrument.forecast(manifest.config, settings.budgetMegabytes.value * 1e6) then plan}
      {#if !plan}
        It cannot run here without WebGPU.
      {:else if plan.resident}
        Within your budget it stays wholly on the GPU, with room for {plan.cacheTokens.toLocaleString('en')} tokens of cache.
      {:else}
        Within your budget part of it streams from disk: {bytes(plan.seriesBytes)} once for a readout series, but {bytes(
          plan.stepBytes[50],
        )} for every token of 50 continuations. Readouts will be comfortable, and resampling slow.
      {/if}
    {:catch error}
      {error.message}
    {/await}
  </p>

  {#if running}
    <progress max={2 * total} value={progress ? progress.received + progress.checked : undefined} aria-label="Download"
    ></progress>
    {#if progress}
      <p class="number" data-testid="download">
        {bytes(progress.received)} of {bytes(total)}, {bytes(progress.checked)} checked{#if progress.received < total && bytesPerSecond > 0},
          {(bytesPerSecond / 1e6).toFixed(1)} MB/s, about {duration((total - progress.received) / bytesPerSecond)} left{/if}
      </p>
      {#if progress.trouble}<p class="warning" role="status">{progress.trouble}</p>{/if}
    {/if}
  {:else if stored?.used}
    <p class="note" data-testid="stored">
      {stored.complete ? 'Downloaded and checked' : `${bytes(stored.received)} of ${bytes(total)} have arrived`}, using {bytes(
        stored.used,
      )}.
      {#if download.persistent === false}The browser has not promised to keep it, and may delete it when the disk runs
        low.{/if}
    </p>
  {/if}
  {#if download.problem}<p class="warning" role="alert">{download.problem}</p>{/if}

  <div class="row">
    {#if running}
      <button onclick={() => download.pause()}>Pause</button>
    {:else if stored?.complete}
      <button class="primary" disabled={inUse} onclick={() => download.use()}>
        {inUse ? 'In use' : 'Use gpt-oss-20b'}
      </button>
    {:else}
      <button class="primary" disabled={!hasAdapter || !stored} onclick={() => download.start()}>
        {stored?.used ? 'Resume the download' : `Download ${bytes(total)}`}
      </button>
    {/if}
    {#if stored?.used && !running}<button onclick={remove}>Delete the download</button>{/if}
    <FileButton
      label="Choose a checkpoint folder…"
      folder
      onpick={(files) =>
        model.load({ kind: 'folder', manifest, files: files.map((file) => ({ file, path: file.webkitRelativePath })) })}
    />
  </div>
  <p class="note">
    A folder is read in place, and nothing is uploaded. It can be any gpt-oss checkpoint, or <code>
      models--openai--gpt-oss-20b
    </code> in a Hugging Face cache.
  </p>
  <AddressField
    label="The Hub’s address, or a mirror’s"
    check={checkedAddress}
    standard={DEFAULT_HUB}
    bind:value={settings.hub.value}
  />
</section>

<style>
  progress {
    width: 100%;
  }
</style>
