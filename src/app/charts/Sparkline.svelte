<script lang="ts">
  /** Each line is [position, share] pairs, both from 0 to 1. */
  const { lines, label }: { lines: { colour: string; points: number[][] }[]; label: string } = $props();
</script>

<svg width="120" height="30" viewBox="-2 -2 120 30" role="img" aria-label={label}>
  {#each lines as { colour, points } (colour)}
    <polyline
      points={(points.length === 1 ? [points[0], points[0]] : points)
        .map(([x, y]) => `${Math.round(1160 * x) / 10},${Math.round(260 * (1 - y)) / 10}`)
        .join(' ')}
      fill="none"
      stroke={colour}
      stroke-width={points.length === 1 ? 5 : 1.3}
      stroke-linecap="round"
      stroke-linejoin="round"
    />
  {/each}
</svg>
