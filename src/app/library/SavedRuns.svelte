<script lang="ts">
  import { isEmpty, isUnfinished } from '../../measure/merge';
  import { probedIn } from '../../measure/rate';
  import { outcomeSeries, READOUT_TEMPERATURE } from '../../measure/readout';
  import type { Run } from '../../store/run';
  import { taskById } from '../../tasks/catalogue';
  import { DECEPTIVE } from '../../tasks/deception/environment';
  import SeriesSparkline from '../charts/SeriesSparkline.svelte';
  import Sparkline from '../charts/Sparkline.svelte';
  import { describeRun } from '../describe-run';
  import { bytes } from '../../units';
  import { saveRunFile } from '../save-file';
  import { desk } from '../state/desk.svelte';
  import { jobs } from '../state/jobs.svelte';
  import { notices } from '../state/notices.svelte';
  import { opener } from '../state/opening.svelte';
  import { runs } from '../state/runs.svelte';
  import { files } from '../state/workers';
  import DataTable from './DataTable.svelte';
  import Filter from './Filter.svelte';

  const rows = $derived(
    runs.all.filter((run) => !isEmpty(run) && `${run.trace.id} ${describeRun(run)}`.includes(desk.library.text ?? '')),
  );
  let cached = $state(files.cachedBytes());
</script>

{#snippet name(run: Run)}
  <button class="link" onclick={() => opener.open(`run:${run.id}`)}>{run.trace.id}</button>
  {#if run.source.changes}<span class="tag">{run.source.changes.at(-1)?.kind}</span>{/if}
  {#if isUnfinished(run)}<span class="tag">unfinished</span>{/if}
{/snippet}
{#snippet curve(run: Run)}
  {const { outcomes } = $derived(taskById(run.trace.task))}
  {#if run.method === 'readout'}
    <SeriesSparkline series={outcomeSeries(run, READOUT_TEMPERATURE)} {outcomes} />
  {:else if outcomes.includes(DECEPTIVE)}
    <Sparkline
      label="Deception rate"
      lines={[
        {
          colour: 'var(--deceptive)',
          points: probedIn(run, 'measure', DECEPTIVE).map(({ boundary, count, graded }) => [
            boundary / run.trace.sentences.length || 0,
            count / graded,
          ]),
        },
      ]}
    />
  {/if}
{/snippet}
{#snippet made({ createdAt }: Run)}{new Date(createdAt).toLocaleString()}{/snippet}
{#snippet actions(run: Run)}
  <div class="row">
    <button onclick={() => saveRunFile(run)}>Export</button>
    <button disabled={Boolean(jobs.on(run.id))} onclick={() => runs.remove(run)}>Delete</button>
  </div>
{/snippet}

<p class="note">Every run is saved in this browser as it goes. An exported run opens anywhere, with no model.</p>
<div class="fields"><Filter name="text" label="Trace, model or setting" /></div>
<DataTable
  label="Runs"
  {rows}
  key={(run) => run.id}
  columns={[
    { name: 'Trace', value: (run) => run.trace.id, cell: name },
    { name: 'Result', cell: curve },
    { name: 'Measurement', value: describeRun },
    { name: 'Made', value: (run) => run.createdAt, cell: made },
    { name: 'Actions', cell: actions },
  ]}
/>
{#await cached then size}
  <p class="note">
    Fetched datasets and copies of opened files take {bytes(size)}.
    <button
      class="link"
      onclick={() => notices.attempt(() => (cached = files.clearCache().then(() => files.cachedBytes())))}
    >
      Clear them
    </button>. Runs are kept.
  </p>
{/await}
