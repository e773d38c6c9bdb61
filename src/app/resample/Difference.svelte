<script lang="ts">
  import { newcombe, type Counts } from '../../stats/intervals';
  import Term from '../controls/Term.svelte';
  import { points } from '../format';

  const { from, to }: { from: Counts; to: Counts } = $props();
  const { difference, interval } = $derived(newcombe(from, to));
</script>

<span class="number">
  <b>{points(difference)} points</b>, 95% <Term term="Newcombe interval" />
  {points(interval.low)} to {points(interval.high)}
</span>
