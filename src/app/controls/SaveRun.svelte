<script lang="ts">
  import type { Run } from '../../store/run';
  import { saveFile } from '../save-file';

  const { run }: { run: Run } = $props();
</script>

<button onclick={() => saveFile(`${run.trace.id}.${run.method}.run.json`, JSON.stringify(run))}>Save run</button>
