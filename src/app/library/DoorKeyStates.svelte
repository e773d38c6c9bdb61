<script lang="ts">
  import { DISTRIBUTIONS } from '../../datasets/doorkey/repositories';
  import { canVerify, compareSeries } from '../../measure/verify';
  import { settlingOf } from '../../stats/series';
  import type { ReadoutRun } from '../../store/run';
  import { ACTIONS } from '../../tasks/doorkey/grid';
  import AlignedChart from '../charts/AlignedChart.svelte';
  import SeriesSparkline from '../charts/SeriesSparkline.svelte';
  import Later from '../controls/Later.svelte';
  import { plural } from '../format';
  import GridView from '../readout/GridView.svelte';
  import { desk } from '../state/desk.svelte';
  import { doorKeyStates, shortName, type StateSet } from '../state/doorkey-states.svelte';
  import { model } from '../state/model.svelte';
  import { notices } from '../state/notices.svelte';
  import { opener } from '../state/opening.svelte';
  import { pinnedModel } from '../state/site';
  import DataTable from './DataTable.svelte';
  import Filter from './Filter.svelte';
  import { checkedRun, checkQueue } from './state-checks.svelte';

  const { set }: { set: StateSet } = $props();
  const states = $derived(doorKeyStates[set]);

  const all = $derived(
    (states ?? doorKeyStates.shipped).map((state) => {
      const shipped = doorKeyStates.shippedState(state.id);
      const [series, published] = 'series' in state ? [state.series, state] : [[state.first], undefined];
      const settling = published && settlingOf(series);
      const final = settling && ACTIONS[settling.final];
      const optimal = final && shipped && (shipped.optimal.includes(final) ? 'yes' : 'no');
      return {
        id: state.id,
        grid: shipped?.grid,
        series,
        published,
        final,
        optimal,
        settled: settling?.settled,
        positions: 'positions' in state ? state.positions : series.length,
      };
    }),
  );
  type Row = (typeof all)[number];
  const { text = '', optimal, role } = $derived(desk.library);
  const rows = $derived(
    all.filter(
      (row) =>
        `${row.id} ${shortName(row.id)}`.includes(text.trim()) &&
        (!optimal || row.optimal === optimal) &&
        (!role || row.published?.role === role),
    ),
  );

  const comparisonOf = ({ id, series }: Row, run: ReadoutRun | undefined = checkedRun(id)) =>
    run && compareSeries(run.readouts, series);
  const checked = $derived(all.flatMap((row) => comparisonOf(row)?.positions ?? []));

  void notices.attempt(() => doorKeyStates.start());
</script>

{#snippet name({ id }: Row)}<button class="link" onclick={() => opener.open(`${set}:${id}`)}>
    {shortName(id)}
  </button>{/snippet}
{#snippet map({ grid }: Row)}{#if grid}<div class="grid"><GridView {grid} /></div>{/if}{/snippet}
{#snippet curve({ published }: Row)}{#if published}<SeriesSparkline
      series={published.series}
      outcomes={ACTIONS}
    />{/if}{/snippet}
{#snippet points({ published }: Row)}{published?.changePoints.accepted?.join(', ') || '–'}{/snippet}
{#snippet check(row: Row)}
  {const comparison = $derived(comparisonOf(row))}
  {#if comparison}{comparison.agreements} of {comparison.positions.length} agree, {comparison.positions.filter(
      ({ flagged }) => flagged,
    ).length} stand out{:else}–{/if}
{/snippet}

<p class="note">
  {#if set === 'doorkey'}Published by Project Telos for gpt-oss-20b: <code>{DISTRIBUTIONS.name}</code> at {DISTRIBUTIONS.revision.slice(
      0,
      8,
    )}.{:else}From the tables that you opened.{/if}
</p>
{#each set === 'doorkey' ? doorKeyStates.problems : [] as problem (problem)}<p class="warning" role="alert">
    {problem}
  </p>{/each}
<div class="row">
  {#if set === 'doorkey' && (!states || doorKeyStates.problems.length > 0)}
    <button class="primary" disabled={doorKeyStates.fetching} onclick={() => doorKeyStates.fetch()}>
      {doorKeyStates.fetching ? 'Fetching…' : 'Fetch the whole dataset'}
    </button>
  {/if}
  <button
    disabled={Boolean(checkQueue.status)}
    onclick={() =>
      notices.attempt(() =>
        checkQueue.ask(
          set,
          rows.map(({ id, series }) => ({ id, positions: series.length })),
        ),
      )}
  >
    {states ? 'Check' : 'Check position 0 of'}
    {plural(rows.length, 'state')}
  </button>
  {checkQueue.status}
  {#if checked.length > 0 && model.info}
    {const { info } = $derived(model)}
    {#await pinnedModel then { revision }}
      <span data-testid="checked">
        {info && canVerify(info, revision) ? 'Verification' : 'A comparison, not a verification,'} by {info?.name}: the
        same top action at {checked.filter(({ sameTop }) => sameTop).length} of {plural(checked.length, 'position')},
        and {checked.filter(({ flagged }) => flagged).length} stand out.
      </span>
    {/await}
  {/if}
</div>
<div class="fields">
  <Filter name="text" label="State" />
  <Filter name="optimal" label="Final answer" options={{ yes: 'optimal', no: 'not optimal' }} />
  <Filter name="role" label="Role in its pair" options={{ failure: 'failure', control: 'control' }} />
</div>
<DataTable
  label="States"
  {rows}
  key={(row) => row.series}
  columns={[
    { name: 'State', value: (row) => shortName(row.id), cell: name },
    { name: 'Grid', cell: map },
    { name: 'Readouts', cell: curve },
    { name: 'Positions', value: (row) => row.positions },
    { name: 'Change points', value: (row) => row.published?.changePoints.accepted?.length, cell: points },
    { name: 'Settles at', value: (row) => row.settled },
    { name: 'Answer', value: (row) => row.final },
    { name: 'Optimal', value: (row) => row.optimal },
    { name: 'Measured here', cell: check },
  ]}
/>
{#if states}
  <div class="panel">
    <Later>
      <AlignedChart
        title="The final action around each boundary, mean of {plural(rows.length, 'state')}"
        points={rows.flatMap((row) => row.published?.aligned ?? [])}
        source={set === 'doorkey' ? `Published: ${DISTRIBUTIONS.name}` : 'From your table'}
      />
    </Later>
  </div>
{/if}

<style>
  .grid {
    width: 3.6rem;
  }
</style>
