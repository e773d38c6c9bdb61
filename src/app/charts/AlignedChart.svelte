<!-- The final action's probability around each kind of boundary, averaged over the states given. -->
<script lang="ts" module>
  export const BOUNDARY_NAMES: Record<string, string> = {
    final_action_jump: 'Largest jump of the final action',
    largest_distribution_change: 'Largest change',
    stable_action_boundary: 'Answer settles',
  };
</script>

<script lang="ts">
  import { lineY, ruleX } from '@observablehq/plot';
  import { BOUNDARY_TYPES, meanAround, type AlignedPoint } from '../../stats/series';
  import { SHARE_AXIS } from './axes';
  import Chart from './Chart.svelte';

  const { points, title, source }: { points: AlignedPoint[]; title: string; source: string } = $props();
  const DASHES = ['none', '6 4', '1.5 3'];
  const marks = $derived([
    ruleX([0], { strokeOpacity: 0.25 }),
    BOUNDARY_TYPES.map((type, index) =>
      lineY(meanAround(points, type), {
        x: ([offset]) => offset,
        y: ([, mean]) => mean,
        strokeDasharray: DASHES[index],
        strokeWidth: 2,
      }),
    ),
  ]);
</script>

<Chart
  {title}
  {source}
  legend="Solid: its largest jump. Dashed: the largest change. Dotted: where the answer settles."
  options={{
    height: 190,
    marginBottom: 36,
    x: { domain: [-10, 10], label: 'Sentences from the boundary', labelArrow: false, labelAnchor: 'center' },
    ...SHARE_AXIS,
    marks,
  }}
/>
