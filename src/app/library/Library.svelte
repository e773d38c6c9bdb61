<script lang="ts">
  import Examples from './Examples.svelte';
</script>

<div class="page stack">
  <h1>Library</h1>
  <Examples />
</div>
