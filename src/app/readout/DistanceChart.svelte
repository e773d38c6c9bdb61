<script lang="ts">
  import { lineY, text } from '@observablehq/plot';
  import { distancesFromFirst } from '../../stats/series';
  import { boundaryAxis } from '../charts/axes';
  import { columns } from '../charts/path-marks';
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
    columns(changePoints?.probabilities ?? [], { fill: 'var(--juncture)', 'fill-opacity': 0.55 }),
    lineY(distancesFromFirst(analysis?.series ?? []), { stroke: 'var(--muted)', strokeWidth: 0.7 }),
    lineY(changePoints?.fit ?? [], { strokeWidth: 2 }),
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
  legend="{detector}, at temperature 0.7. Thick line: the fit. Bars: change probability. ▼ accepted."
  source={analysis?.source ?? ''}
  options={{ height: 140, ...boundaryAxis(bench.last), y: { domain: [0, 1.5], ticks: 4, label: null }, marks }}
  cursor={bench.cursor}
  onmove={(boundary) => bench.moveTo(boundary)}
/>
