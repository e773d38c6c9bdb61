<script lang="ts">
  import { joinSentences, spliceSentences, splitSentence } from '../../tasks/edits';
  import type { Trace } from '../../tasks/task';
  import { spanText } from '../../tasks/text';
  import { desk } from '../state/desk.svelte';
  import { notices } from '../state/notices.svelte';
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();
  const { trace, cursor } = $derived(bench);
  const span = $derived(trace.sentences[cursor - 1]);
  const original = $derived(span ? spanText(trace.reasoning, span) : '');
  let text = $derived(original);
  let field: HTMLTextAreaElement;
  const isNew = $derived(text.trim() !== '' && text !== original);

  function branch(edited: Trace, description: string, boundary: number): void {
    void notices.attempt(() => {
      bench.addBranch(edited, { kind: 'edited', description });
      bench.moveTo(boundary);
      return desk.readOutIfQuick();
    });
  }

  /** The cursor goes to the end of what was put in, or after a deletion to the first boundary that differs. */
  function splice(after: number, count: number, added: string, description: string): void {
    const edited = spliceSentences(trace, after, count, added);
    branch(edited, description, after + Math.max(1, count + edited.sentences.length - trace.sentences.length));
  }
</script>

<label class="field">
  {span ? `Sentence ${cursor}` : 'A sentence to begin with'}
  <textarea rows="2" bind:this={field} bind:value={text}></textarea>
</label>
<div class="row">
  <button disabled={!span || !isNew} onclick={() => splice(cursor - 1, 1, text, `Sentence ${cursor} rewritten.`)}>
    Rewrite
  </button>
  <button disabled={!isNew} onclick={() => splice(cursor, 0, text, `Text inserted at boundary ${cursor}.`)}>
    Insert after
  </button>
  <button disabled={!span} onclick={() => splice(cursor - 1, 1, '', `Sentence ${cursor} deleted.`)}>Delete</button>
  <button
    disabled={!span || cursor === bench.last}
    onclick={() => branch(joinSentences(trace, cursor), `Sentences ${cursor} and ${cursor + 1} joined.`, cursor)}
  >
    Join with the next
  </button>
  <button
    disabled={!span || isNew}
    onclick={() =>
      notices.attempt(() =>
        branch(splitSentence(trace, cursor, field.selectionStart), `Sentence ${cursor} split.`, cursor),
      )}
  >
    Split at the caret
  </button>
</div>
<p class="note">Each edit makes a branch, and the original stays as it is.</p>
