<script lang="ts">
  import { ACTIONS, type Grid } from '../../tasks/doorkey/grid';
  import { paint, withGrid } from '../../tasks/doorkey/grid-edits';
  import { PUBLISHED_QUESTION, type DoorKeyState } from '../../tasks/doorkey/readout-prompt';
  import Tabs from '../controls/Tabs.svelte';
  import { desk } from '../state/desk.svelte';
  import { notices } from '../state/notices.svelte';
  import type { Workbench } from '../state/workbench.svelte';
  import { instrument } from '../state/workers';

  const { bench, grid }: { bench: Workbench; grid: Grid } = $props();
  const BRUSHES = { '#': 'Wall', _: 'Floor', A: 'Agent', G: 'Goal', K: 'Key', D: 'Door' };
  const context = $derived(bench.trace.context as DoorKeyState);
  const asked = $derived({
    question: context.question ?? PUBLISHED_QUESTION,
    candidates: context.candidates ?? [...ACTIONS],
  });
  let brush = $state('#');
  let draft = $derived(grid);
  let question = $derived(asked.question);
  let candidates = $derived(asked.candidates);

  const changes = $derived([
    ...(draft.cells.join() === grid.cells.join() ? [] : ['Grid edited.']),
    ...(draft.carryingKey === grid.carryingKey ? [] : [draft.carryingKey ? 'Key given.' : 'Key taken away.']),
    ...(question === asked.question ? [] : ['Question reworded.']),
    ...(candidates.join() === asked.candidates.join() ? [] : [`Candidates changed to ${candidates.join(', ')}.`]),
  ]);

  async function apply(): Promise<void> {
    const edited = withGrid(bench.trace, draft);
    const description = changes.join(' ');
    await instrument.checkCandidates(candidates);
    bench.addBranch(
      { ...edited, context: { ...edited.context, question, candidates } },
      { kind: 'edited', description },
    );
    await desk.readOutIfQuick();
  }
</script>

<div class="editor">
  <div class="cells" role="group" aria-label="Grid" style:grid-template-columns="repeat({draft.cells[0].length}, 1fr)">
    {#each draft.cells as symbols, row (row)}
      {#each symbols as symbol, column (column)}
        <button
          class={{ wall: symbol === '#' }}
          aria-label="Row {row}, column {column}: {symbol}"
          onclick={() => (draft = paint(draft, { row, column }, brush))}
        >
          {'#_'.includes(symbol) ? '' : symbol}
        </button>
      {/each}
    {/each}
  </div>
  <div class="stack">
    <Tabs label="Click to place" tabs={BRUSHES} bind:value={brush} />
    <label>
      <input
        type="checkbox"
        bind:checked={() => draft.carryingKey, (carryingKey) => (draft = { ...draft, carryingKey })}
      /> Carrying the key
    </label>
  </div>
</div>
<label class="field">The question <textarea rows="2" bind:value={question}></textarea></label>
<div class="fields">
  {#each ACTIONS as action, index (action)}
    <label>
      Candidate for {action}
      <input bind:value={() => candidates[index], (text) => (candidates = candidates.with(index, text))} />
    </label>
  {/each}
</div>
<div>
  <button disabled={changes.length === 0} onclick={() => notices.attempt(apply)}>Branch with these changes</button>
</div>

<style>
  .editor {
    display: grid;
    grid-template-columns: minmax(0, 15rem) 1fr;
    gap: 1rem;
  }
  .cells {
    display: grid;
    align-self: start;
  }
  .cells button {
    aspect-ratio: 1;
    padding: 0;
    border-radius: 0;
    font-weight: 700;
    line-height: 1;
  }
  .wall {
    background: var(--muted);
  }
  .fields {
    grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr));
  }
  @media (width < 32rem) {
    .editor {
      grid-template-columns: 1fr;
    }
  }
</style>
