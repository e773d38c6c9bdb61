<script lang="ts">
  import { ACTIONS, type Action } from '../../tasks/doorkey/grid';
  import { percent } from '../format';
  import { ARROWS } from './arrows';

  interface Props {
    probabilities: number[] | null;
    optimal: Action[];
    /** Marked on the bars, and named beside them. */
    reference?: { name: string; probabilities: number[] } | null;
  }
  const { probabilities, optimal, reference }: Props = $props();
</script>

<dl>
  {#each ACTIONS as action, index (action)}
    <div data-action={action}>
      <dt>
        {ARROWS[action]}
        {action}
        {#if optimal.includes(action)}<span class="tag">optimal</span>{/if}
      </dt>
      <dd class="number">
        {#if reference}<span class="note">{reference.name} {percent(reference.probabilities[index])}</span>{/if}
        <b>{probabilities ? percent(probabilities[index]) : '–'}</b>
      </dd>
      <dd class="track" aria-hidden="true">
        <div class="bar" style:scale="{probabilities?.[index] ?? 0} 1" style:background="var(--{action})"></div>
        {#if reference}<div class="mark" style:left="{100 * reference.probabilities[index]}%"></div>{/if}
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    gap: 0.6rem;
  }
  dl > div {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: baseline;
  }
  b {
    margin-left: 0.4rem;
    font-size: var(--large);
    font-weight: 600;
  }
  .track {
    position: relative;
    grid-column: span 2;
    height: 0.9rem;
    background: var(--wash);
  }
  .bar {
    height: 100%;
    transform-origin: left;
    will-change: scale;
    transition: scale 0.3s;
  }
  .mark {
    position: absolute;
    inset-block: -3px;
    border-left: 2px solid var(--ink);
    transition: left 0.3s;
  }
</style>
