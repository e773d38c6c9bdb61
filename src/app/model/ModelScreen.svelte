<script lang="ts">
  import FileButton from '../controls/FileButton.svelte';
  import { model, PRACTICE_CHOICE } from '../state/model.svelte';
</script>

<div class="page stack">
  <h1>Model</h1>
  {#if model.problem}<p class="warning" role="alert">{model.problem}</p>{/if}
  <div class="row">
    <button onclick={() => model.load(PRACTICE_CHOICE)}>Use the practice model</button>
    <FileButton
      label="Choose a checkpoint folder…"
      folder
      onpick={(files) =>
        model.load({ kind: 'folder', files: files.map((file) => ({ file, path: file.webkitRelativePath })) })}
    />
  </div>
</div>
