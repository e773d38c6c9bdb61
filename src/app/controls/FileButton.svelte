<script lang="ts">
  interface Props {
    label: string;
    folder?: boolean;
    onpick(files: File[]): unknown;
  }
  const { label, folder = false, onpick }: Props = $props();
  let input: HTMLInputElement;

  function picked(): void {
    const files = [...input.files!];
    // Or picking the same file again would not be a change.
    input.value = '';
    if (files.length > 0) onpick(files);
  }
</script>

<button onclick={() => input.click()}>{label}</button>
<input bind:this={input} type="file" hidden multiple webkitdirectory={folder} onchange={picked} />
