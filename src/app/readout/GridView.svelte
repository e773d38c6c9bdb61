<script lang="ts">
  import { ACTIONS, neighbour, type Action, type Cell, type Grid } from '../../tasks/doorkey/grid';

  interface Props {
    grid: Grid;
    optimal?: Action[];
    probabilities?: number[] | null;
  }
  const { grid, optimal = [], probabilities }: Props = $props();

  const TURNS: Record<Action, number> = { RIGHT: 0, DOWN: 90, LEFT: 180, UP: 270 };
  const NAMES: Record<string, string> = { A: 'agent', G: 'goal', K: 'key', D: 'locked door', O: 'open door' };
  const cells = $derived(
    grid.cells.flatMap((symbols, row) => symbols.map((symbol, column) => ({ symbol, row, column }))),
  );
  const things = $derived(cells.filter(({ symbol }) => symbol in NAMES));
  const walls = $derived(
    cells.flatMap(({ symbol, row, column }) => (symbol === '#' ? `M${column} ${row}h1v1h-1z` : [])).join(''),
  );
  const centre = ({ row, column }: Cell): string => `translate(${column + 0.5} ${row + 0.5})`;
</script>

<svg
  viewBox="0 0 {grid.cells[0].length} {grid.cells.length}"
  role="img"
  aria-label={things.map(({ symbol, row, column }) => `${NAMES[symbol]} at (${row},${column})`).join(', ')}
>
  <path class="walls" d={walls} />
  {#each optimal as action (action)}
    <rect
      class="optimal"
      transform={centre(neighbour(grid.agent, action))}
      x="-0.46"
      y="-0.46"
      width="0.92"
      height="0.92"
      rx="0.12"
    />
  {/each}
  {#each probabilities ?? [] as probability, index (index)}
    {const action = $derived(ACTIONS[index])}
    <g transform="{centre(grid.agent)} rotate({TURNS[action]}) translate(0.38)">
      <path
        class="arrow"
        d="M0-.15h.5v-.22L1 0 .5.37V.15H0z"
        fill="var(--{action})"
        style:scale={Math.sqrt(probability)}
      />
    </g>
  {/each}
  {#each things as thing (thing)}
    <g transform={centre(thing)} class={thing.symbol}>
      {#if thing.symbol === 'A'}<circle r="0.36" />{:else if thing.symbol === 'D'}<rect
          x="-0.4"
          y="-0.4"
          width="0.8"
          height="0.8"
        />{/if}
      <text y="0.18">{thing.symbol}</text>
    </g>
  {/each}
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    border-radius: var(--radius);
    background: var(--panel);
  }
  .walls {
    fill: var(--line);
  }
  .optimal {
    fill: none;
    stroke: var(--ink);
    stroke-width: 0.05;
    stroke-dasharray: 0.12 0.09;
  }
  .arrow {
    transition: scale 0.3s;
  }
  text {
    font-size: 0.5px;
    font-weight: 700;
    text-anchor: middle;
    text-rendering: geometricPrecision;
    fill: var(--ink);
  }
  circle {
    fill: var(--ink);
  }
  .D rect {
    fill: var(--muted);
  }
  .A text,
  .D text {
    fill: var(--panel);
  }
</style>
