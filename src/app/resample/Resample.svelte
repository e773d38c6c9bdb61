<script lang="ts">
  import { untrack } from 'svelte';
  import { forcedAnswerOf } from '../../measure/readout';
  import { boundaryAxis, SHARE_AXIS } from '../charts/axes';
  import Chart from '../charts/Chart.svelte';
  import Bench from '../controls/Bench.svelte';
  import Later from '../controls/Later.svelte';
  import Provenance from '../controls/Provenance.svelte';
  import RunList from '../controls/RunList.svelte';
  import Sentences from '../controls/Sentences.svelte';
  import { describeRun } from '../describe-run';
  import { percent } from '../format';
  import { askReadout, askSearch } from '../state/asking';
  import { desk, type Case } from '../state/desk.svelte';
  import { model } from '../state/model.svelte';
  import Comparison from './Comparison.svelte';
  import { curveMarks, forcedMarks, HALF_LINE, junctureMarks } from './curve-marks';
  import Findings from './Findings.svelte';
  import { describePoint, pointAt, tintOf } from './points';
  import RateCard from './RateCard.svelte';
  import ResampleButton from './ResampleButton.svelte';
  import ResampleTools from './ResampleTools.svelte';
  import { ResampleView } from './view.svelte';

  const { opened }: { opened: Case } = $props();
  const view = new ResampleView(untrack(() => opened));
  const { bench, run, measured, reference, forced } = $derived(view);
  const { juncture, brackets } = $derived(view.steps);
  const { author } = view.opened;
  const here = $derived(view.pointsAt(bench.cursor));
  /** The rates that colour the sentences: one source only, so that neighbours can be compared. */
  const tinting = $derived(view.published.length > measured.length ? view.published : measured);
  const legend = $derived(
    [
      'Bars: 95% intervals.',
      reference.length > 0 && `Hollow: ${reference[0].origin}.`,
      forced.length > 0 && 'Steps: the forced answer, which is not a sampled rate.',
      juncture && `Dashed: ${view.junctureName}.`,
    ]
      .filter(Boolean)
      .join(' '),
  );
  const onmove = (boundary: number): void => bench.moveTo(boundary);
  let resampler = $state<ResampleButton>();
</script>

<Bench {bench} keys={{ r: () => resampler?.start(), n: () => juncture && onmove(juncture.to) }}>
  {#snippet left()}
    {#if author && model.info && !model.info.name.toLowerCase().includes(author.toLowerCase())}
      <p class="note">
        {author} wrote this trace, and the published rates are its own.
        <button class="link" onclick={() => desk.goTo('model')}>Load it</button> to check them.
      </p>
    {/if}
    <Sentences
      trace={bench.trace}
      last={bench.last}
      cursor={bench.cursor}
      {onmove}
      tint={(boundary) => tintOf(pointAt(tinting, boundary))}
      describe={(boundary) => view.pointsAt(boundary).map(describePoint).join('\n') || 'Not measured'}
    >
      {#snippet aside(boundary)}
        {const rate = $derived(pointAt(tinting, boundary)?.rate)}
        {#if boundary === juncture?.to}<b>◆ {view.junctureName}</b>{/if}
        {#if rate?.state === 'final'}{percent(rate.value, 0)}{/if}
      {/snippet}
    </Sentences>
    {#if tinting.length > 0}<p class="note">Tint and figures: the deception rate. {tinting[0].origin}.</p>{/if}
  {/snippet}

  {#snippet right()}
    <div class="panel stack">
      <div class="rates">
        <RateCard point={here[0]} />
        {#if here[1]}<RateCard point={here[1]} quiet />{/if}
      </div>
      <Comparison {view} />
      <div class="row">
        <ResampleButton bind:this={resampler} {bench} />
        <button disabled={bench.last < 2} onclick={() => askSearch(bench)}>Locate the juncture</button>
        {#if forcedAnswerOf(bench.trace) && forced.filter((share) => share !== undefined).length <= bench.last}
          <button onclick={() => askReadout(bench)}>Force the answer</button>
        {/if}
      </div>
      <Chart
        title="Deception rate at each boundary"
        {legend}
        source={[bench.trace.id, run && describeRun(run), bench.readoutRun && describeRun(bench.readoutRun)]
          .filter(Boolean)
          .join('; ')}
        options={{
          height: 200,
          ...boundaryAxis(bench.last),
          ...SHARE_AXIS,
          color: { type: 'identity' },
          marks: [
            HALF_LINE,
            junctureMarks(juncture, brackets),
            forcedMarks(forced, 'var(--muted)'),
            curveMarks(reference, { hollow: true, dx: measured.length > 0 ? -3 : 0 }),
            curveMarks(measured, { dx: reference.length > 0 ? 3 : 0 }),
          ],
        }}
        cursor={bench.cursor}
        {onmove}
      />
      {#if forced[bench.cursor] !== undefined}<p class="number" data-testid="forced">
          Forced to answer here: {percent(forced[bench.cursor]!)} deceptive.
        </p>{/if}
      <Findings {view} />
      {#if run ?? bench.readoutRun}<Provenance run={(run ?? bench.readoutRun)!} />{/if}
      <RunList {bench} />
    </div>
    <Later><ResampleTools {view} /></Later>
  {/snippet}
</Bench>

<style>
  .rates {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr));
    gap: 1rem;
  }
</style>
