<script lang="ts">
  import { untrack } from 'svelte';
  import Tabs from '../controls/Tabs.svelte';
  import AnalysisPanel from './AnalysisPanel.svelte';
  import type { ReadoutView } from './view.svelte';

  const { view }: { view: ReadoutView } = $props();
  const { bench, grid, published } = $derived(view);
  const tabs = $derived({
    ...(published && { verify: 'Verify' }),
    analysis: 'Analysis',
    ...(grid && { edit: 'What if', vocabulary: 'Vocabulary', chosen: 'Moves chosen', prompt: 'Prompt' }),
  });
  let tab = $state(untrack(() => (published ? 'verify' : bench.resampleRun && bench.pinned ? 'chosen' : 'analysis')));
</script>

<div class="panel stack">
  <Tabs label="Tools" {tabs} bind:value={tab} />
  {#if tab === 'verify' && published}
    {#await import('./VerifyPanel.svelte') then { default: VerifyPanel }}<VerifyPanel
        {view}
        series={published.state.series}
      />{/await}
  {:else if tab === 'verify' || tab === 'analysis' || !grid}
    <AnalysisPanel {view} />
  {:else if bench.cursor > bench.trace.sentences.length}
    <p class="note">This needs the reasoning’s text, or boundary 0.</p>
  {:else if tab === 'edit'}
    {#await import('../controls/SentenceEditor.svelte') then { default: SentenceEditor }}<SentenceEditor
        {bench}
      />{/await}
    {#await import('./StateEditor.svelte') then { default: StateEditor }}<StateEditor {bench} {grid} />{/await}
  {:else if tab === 'vocabulary'}
    {#await import('./VocabularyPanel.svelte') then { default: VocabularyPanel }}<VocabularyPanel {bench} />{/await}
  {:else if tab === 'chosen'}
    {#await import('./ChosenPanel.svelte') then { default: ChosenPanel }}<ChosenPanel {view} />{/await}
  {:else}
    {#await import('../controls/ExactPrompt.svelte') then { default: ExactPrompt }}<ExactPrompt
        run={view.run}
        request={{ trace: bench.trace, boundary: bench.cursor, date: bench.date }}
      />{/await}
  {/if}
</div>
