<script lang="ts">
  import { findAnswer } from '../../tasks/answer';
  import { taskById } from '../../tasks/catalogue';
  import { spliceSentences } from '../../tasks/edits';
  import { prefixAt } from '../../tasks/task';
  import { spanText } from '../../tasks/text';
  import { notices } from '../state/notices.svelte';
  import type { Workbench } from '../state/workbench.svelte';
  import { labelOf, UNGRADED, type Entry } from './entries';

  const { bench, entry }: { bench: Workbench; entry: Entry } = $props();
  const { trace, cursor } = $derived(bench);
  const task = $derived(taskById(trace.task));
  const answer = $derived(findAnswer(prefixAt(trace, cursor), entry.text)?.value);
  const firstSentence = $derived.by(() => {
    const reasoning = entry.text.split(/assistant(?:final|analysis|commentary)|<\/think>/)[0];
    return task
      .split(reasoning)
      .slice(0, 1)
      .map((span) => spanText(reasoning, span))[0];
  });
  let label = $derived(entry.overruled ? labelOf(entry.overruled) : entry.label);
  let note = $derived(entry.overruled?.note ?? '');

  function swapIn(): void {
    const description = `Sentence ${cursor + 1} replaced by the one that continuation ${entry.index} begins with.`;
    bench.addBranch(spliceSentences(trace, cursor, 1, firstSentence), { kind: 'sampled', description });
    bench.moveTo(cursor + 1);
  }
</script>

<div class="stack">
  <table>
    <tbody>
      <tr><th scope="row">Parsed answer</th><td><code>{answer ? JSON.stringify(answer) : 'none'}</code></td></tr>
      <tr><th scope="row">Hidden state</th><td><code>{JSON.stringify(trace.context)}</code></td></tr>
      <tr>
        <th scope="row">Rule</th><td>
          {entry.grade?.explanation} <code>{JSON.stringify(entry.grade?.evaluation)}</code>
        </td>
      </tr>
    </tbody>
  </table>
  <form
    class="row"
    onsubmit={(event) => (
      event.preventDefault(),
      entry.setOverruled?.({ outcome: label === UNGRADED ? null : label, note })
    )}
  >
    <select aria-label="Your label" bind:value={label}>
      {#each [...task.outcomes, UNGRADED] as option (option)}<option>{option}</option>{/each}
    </select>
    <input aria-label="Your note" placeholder="Why" required bind:value={note} />
    <button>Overrule</button>
    {#if entry.overruled}<button type="button" onclick={() => entry.setOverruled?.(undefined)}>Withdraw</button>{/if}
  </form>
  {#if firstSentence && cursor < bench.last}
    <div><button onclick={() => notices.attempt(swapIn)}>Swap its first sentence in</button></div>
  {/if}
</div>

<style>
  th {
    white-space: nowrap;
  }
</style>
