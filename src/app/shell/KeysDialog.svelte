<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';

  const { onclose }: { onclose(): void } = $props();
  const KEYS = [
    ['→ ← or J K', 'Next and previous sentence'],
    ['↓ ↑ Home End', 'The same, and the ends, in the list of sentences'],
    ['Space', 'Play or pause a readout'],
    ['N', 'Next flip, change point or juncture'],
    ['R', 'Resample at this boundary'],
    ['?', 'This list'],
  ];
</script>

<Dialog title="Keys" {onclose}>
  <table>
    <tbody>
      {#each KEYS as [keys, action] (keys)}<tr><th scope="row">{keys}</th><td>{action}</td></tr>{/each}
    </tbody>
  </table>
</Dialog>
