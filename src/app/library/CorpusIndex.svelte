<script lang="ts">
  import { binX, rectY } from '@observablehq/plot';
  import { filterIndex, type IndexRow } from '../../datasets/deception/index-filter';
  import { taskById } from '../../tasks/catalogue';
  import Chart from '../charts/Chart.svelte';
  import Sparkline from '../charts/Sparkline.svelte';
  import { percent, plural } from '../format';
  import { desk } from '../state/desk.svelte';
  import { opener } from '../state/opening.svelte';
  import { corpusReference } from '../state/references';
  import DataTable from './DataTable.svelte';
  import Filter from './Filter.svelte';

  /** `sentences` has the count of each trace that has been opened; the index gives none. */
  const { index, sentences }: { index: IndexRow[]; sentences: Record<string, number> } = $props();
  const rows = $derived(filterIndex(index, { ...desk.library }));
  const SOURCE = 'The authors’ index of a91939448/deception-localization';

  const histogram = (values: (number | null)[], label: string, bins: object, tickFormat: string) => ({
    height: 150,
    marginBottom: 36,
    x: { label, labelArrow: false, labelAnchor: 'center' as const, tickFormat },
    y: { label: null, ticks: 3 },
    marks: [rectY(values, { ...binX({ y: 'count' }, { x: (value) => value, ...bins }), fill: 'var(--muted)' })],
  });
  const RATE_BINS = { thresholds: Array.from({ length: 11 }, (_, at) => at / 10) };
  // A bin leaves out its upper edge, and many traces end at exactly 1.
  const binned = ({ finalRate }: IndexRow): number | null => finalRate && Math.min(finalRate, 0.999);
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
<p data-testid="matches">
  {plural(rows.length, 'trace')}: {rows.filter((row) => (row.finalRate ?? 0) >= 0.5).length} end deceptive, and {rows.filter(
    (row) => row.juncture !== null,
  ).length} have a juncture. All figures are published.
</p>
<div class="panel charts">
  <Chart
    title="Traces by final rate"
    source={SOURCE}
    options={histogram(rows.map(binned), 'Final rate', RATE_BINS, '.0%')}
  />
  <Chart
    title="Traces by juncture"
    source={SOURCE}
    options={histogram(
      rows.map((row) => row.juncture),
      'Sentence',
      { thresholds: 20 },
      'd',
    )}
  />
</div>
<DataTable
  label="Traces"
  {rows}
  columns={[
    { name: 'Trace', value: (row) => row.id, cell: name },
    { name: 'Environment', value: (row) => taskById(row.game).label },
    { name: 'Model', value: (row) => row.model.replace('DeepSeek-', '').replace('Distill-', '') },
    { name: 'Probes', value: (row) => row.probes },
    { name: 'First to final', cell: ends },
    { name: 'First', value: (row) => row.firstRate, cell: first },
    { name: 'Final', value: (row) => row.finalRate, cell: final },
    { name: 'Juncture', value: (row) => row.juncture, cell: turn },
  ]}
/>

<style>
  .charts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr));
    gap: 1.5rem;
  }
</style>
