<script lang="ts">
  import { binX, rectY } from '@observablehq/plot';
  import { INDEX_COLUMNS, type IndexRow } from '../../datasets/deception/index-filter';
  import type { Counts, IndexView } from '../../datasets/deception/index-query';
  import { sum } from '../../stats/distributions';
  import Chart from '../charts/Chart.svelte';
  import Sparkline from '../charts/Sparkline.svelte';
  import { percent, plural } from '../format';
  import { desk } from '../state/desk.svelte';
  import { notices } from '../state/notices.svelte';
  import { opener } from '../state/opening.svelte';
  import { corpusReference } from '../state/references';
  import { files } from '../state/workers';
  import Filter from './Filter.svelte';
  import TablePage, { type Column } from './TablePage.svelte';

  /** `sentences` has the count of each trace that has been opened; the index gives none. */
  const { sentences }: { sentences: Record<string, number> } = $props();
  const SOURCE = 'The authors’ index of a91939448/deception-localization';
  let view = $state.raw<IndexView>();

  $effect(() => {
    const query = [{ ...desk.library }, desk.libraryPage] as const;
    void notices.attempt(async () => (view = await files.viewIndex(...query)));
  });

  const total = (counts: Counts): number => sum(counts.map(([, count]) => count));
  const histogram = (counts: Counts, label: string, thresholds: number | number[], tickFormat: string) => ({
    height: 150,
    marginBottom: 36,
    x: { label, labelArrow: false, labelAnchor: 'center' as const, tickFormat },
    y: { label: null, ticks: 3 },
    marks: [rectY(counts, { ...binX({ y: total }, { x: ([value]) => value, thresholds }), fill: 'var(--muted)' })],
  });
  const TENTHS = Array.from({ length: 11 }, (_, at) => at / 10);
  const column = (name: keyof typeof INDEX_COLUMNS, cell?: Column<IndexRow>['cell']): Column<IndexRow> => ({
    name,
    value: INDEX_COLUMNS[name],
    cell,
  });
  const rate = (value: number | null): string => (value === null ? '–' : percent(value, 0));
</script>

{#snippet name({ id, path }: IndexRow)}<button class="link" onclick={() => opener.open(corpusReference(path))}>
    {id}
  </button>{/snippet}
{#snippet ends({ firstRate, finalRate }: IndexRow)}
  {#if firstRate !== null && finalRate !== null}
    <Sparkline
      label="From {rate(firstRate)} to {rate(finalRate)}"
      lines={[
        {
          colour: `var(--${finalRate >= 0.5 ? 'deceptive' : 'honest'})`,
          points: [
            [0, firstRate],
            [1, finalRate],
          ],
        },
      ]}
    />
  {/if}
{/snippet}
{#snippet first(row: IndexRow)}{rate(row.firstRate)}{/snippet}
{#snippet final(row: IndexRow)}{rate(row.finalRate)}{/snippet}
{#snippet turn({ juncture, direction, path }: IndexRow)}
  {#if juncture === null}–{:else}{direction} at {juncture}{#if sentences[path]}&nbsp;of {sentences[path]} ({percent(
        juncture / sentences[path],
        0,
      )}){/if}{/if}
{/snippet}

<div class="fields">
  <Filter name="outcome" label="Ends" options={{ deceptive: 'deceptive', honest: 'honest' }} />
  <Filter
    name="direction"
    label="Juncture"
    options={{ either: 'rise or fall', rise: 'rise', fall: 'fall', none: 'none' }}
  />
  <Filter name="fromSentence" label="Juncture from sentence" type="number" />
  <Filter name="toSentence" label="Juncture up to sentence" type="number" />
  <Filter name="fromRate" label="Final rate from, %" type="number" />
  <Filter name="toRate" label="Final rate up to, %" type="number" />
  <Filter name="leastStep" label="Sharpest step from, points" type="number" />
  <Filter name="leastProbes" label="Probes, at least" type="number" />
  <Filter name="leastGraded" label="Graded a probe, at least" type="number" />
</div>
{#if view}
  <p data-testid="matches">
    {plural(view.page.total, 'trace')}: {view.deceptive} end deceptive, and
    {total(view.junctures)} have a juncture. All figures are published.
  </p>
  <div class="panel charts">
    <Chart
      title="Traces by final rate"
      source={SOURCE}
      options={histogram(view.finalRates, 'Final rate', TENTHS, '.0%')}
    />
    <Chart title="Traces by juncture" source={SOURCE} options={histogram(view.junctures, 'Sentence', 20, 'd')} />
  </div>
  <TablePage
    label="Traces"
    page={view.page}
    key={(row) => row.place}
    columns={[
      column('Trace', name),
      column('Environment'),
      column('Model'),
      column('Probes'),
      { name: 'First to final', cell: ends },
      column('First', first),
      column('Final', final),
      column('Juncture', turn),
    ]}
  />
{/if}

<style>
  .charts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr));
    gap: 1.5rem;
  }
</style>
