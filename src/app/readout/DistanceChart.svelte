<script lang="ts">
  import { dot, lineY, rectY, text } from '@observablehq/plot';
  import { distancesFromFirst } from '../../stats/series';
  import { boundaryAxis } from '../charts/axes';
  import Chart from '../charts/Chart.svelte';
  import type { ReadoutView } from './view.svelte';

  const { view }: { view: ReadoutView } = $props();
  const { bench, analysis, changePoints } = $derived(view);
  const detector = $derived(
    view.publishedPoints
      ? `${analysis?.origin}, with its own change points`
      : `${analysis?.origin}, with change points by Juncture’s detector`,
  );

  const marks = $derived([
    rectY(changePoints?.probabilities ?? [], {
      x1: (_, at) => at - 0.5,
      x2: (_, at) => at + 0.5,
      y: (p) => p,
      fill: 'var(--juncture)',
      fillOpacity: 0.55,
    }),
    dot(distancesFromFirst(analysis?.series ?? []), { x: (_, at) => at, y: (y) => y, r: 1.8, fill: 'var(--muted)' }),
    lineY(changePoints?.fit ?? [], { strokeWidth: 1.5 }),
    text(changePoints?.accepted ?? [], {
      x: (at) => at,
      frameAnchor: 'top',
      dy: -8,
      text: () => '▼',
      fill: 'var(--juncture)',
    }),
  ]);
</script>

<Chart
  title="Distance from the first readout"
  legend="{detector}, at temperature 0.7. Line: the fit. Bars: change probability. ▼ accepted."
  source={analysis?.source ?? ''}
  options={{ height: 140, ...boundaryAxis(bench.last), y: { domain: [0, 1.5], ticks: 4, label: null }, marks }}
  cursor={bench.cursor}
  onmove={(boundary) => bench.moveTo(boundary)}
/>
