<script lang="ts">
  import { colourOf } from './axes';
  import Sparkline from './Sparkline.svelte';

  const { series, outcomes }: { series: (number[] | null)[]; outcomes: readonly string[] } = $props();
  const lines = $derived(
    outcomes.map((outcome, index) => ({
      colour: colourOf(outcome),
      points: series.flatMap((p, at) => (p ? [[at / Math.max(1, series.length - 1), p[index]]] : [])),
    })),
  );
</script>

<Sparkline {lines} label="Readouts over {series.length} positions" />
