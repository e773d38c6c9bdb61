<script lang="ts">
  import { findProbe } from '../../measure/probe';
  import { boundaryAxis, SHARE_AXIS } from '../charts/axes';
  import Chart from '../charts/Chart.svelte';
  import Bench from '../controls/Bench.svelte';
  import Provenance from '../controls/Provenance.svelte';
  import RunList from '../controls/RunList.svelte';
  import Sentences from '../controls/Sentences.svelte';
  import { percent } from '../format';
  import type { ResampleCase } from '../state/desk.svelte';
  import { drafts } from '../state/measuring.svelte';
  import Continuations from './Continuations.svelte';
  import { curveMarks, HALF_LINE } from './curve-marks';
  import { measuredEntries } from './entries';
  import { describePoint, measuredPoints, pointAt, recordedPoints, tintOf } from './points';
  import RateCard from './RateCard.svelte';
  import ResampleButton from './ResampleButton.svelte';
  import SamplingSettings from './SamplingSettings.svelte';

  const { bench, recorded }: ResampleCase = $props();
  const run = $derived(bench.resampleRun);
  const measured = $derived(measuredPoints(run));
  const published = $derived(recordedPoints(recorded));
  const probe = $derived(run && findProbe(run, { boundary: bench.cursor, purpose: 'measure' }));
  const shownAt = (boundary: number) => pointAt(measured, boundary) ?? pointAt(published, boundary);
  const onmove = (boundary: number): void => bench.moveTo(boundary);
</script>

<Bench {bench}>
  {#snippet left()}
    <Sentences trace={bench.trace} cursor={bench.cursor} {onmove} tint={(boundary) => tintOf(shownAt(boundary))}>
      {#snippet aside(boundary)}
        {const point = $derived(shownAt(boundary))}
        {#if point?.rate.state === 'final'}<span title={describePoint(point)}>{percent(point.rate.value, 0)}</span>{/if}
      {/snippet}
    </Sentences>
  {/snippet}
  {#snippet right()}
    <div class="panel stack">
      <RateCard point={shownAt(bench.cursor)} />
      <div class="row"><ResampleButton {bench} /></div>
      <Chart
        title="Deception rate at each boundary"
        source=""
        options={{
          height: 190,
          ...boundaryAxis(bench.last),
          ...SHARE_AXIS,
          color: { type: 'identity' },
          marks: [HALF_LINE, curveMarks(published, { hollow: true }), curveMarks(measured)],
        }}
        cursor={bench.cursor}
        {onmove}
      />
      {#if run}<Provenance {run} />{/if}
      <RunList {bench} />
      {#if run && probe}<Continuations
          entries={measuredEntries(probe, (index) => drafts.of(run.id, probe, index))}
        />{/if}
    </div>
    <SamplingSettings {bench} />
  {/snippet}
</Bench>
