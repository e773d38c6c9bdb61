<script lang="ts">
  import { citeRun } from '../describe-run';
  import { saveFile, saveRunFile } from '../save-file';
  import { files } from '../state/workers';
  import { labelOf, measuredEntries, recordedEntries, type Entry } from './entries';
  import { measuredPoints, type Point } from './points';
  import type { ResampleView } from './view.svelte';

  const { view }: { view: ResampleView } = $props();
  const { bench, run, recorded, published } = $derived(view);
  const { id } = $derived(bench.trace);
  const branch = $derived(bench.subject.source.changes?.map(({ kind }) => kind).join(', ') ?? 'original');

  const settings = $derived(run && citeRun(run));

  const rateRow = ({ boundary, origin, tally, rate }: Point, measurement?: string) => ({
    example_id: id,
    branch,
    origin,
    sentence_end_idx: boundary,
    num_valid: tally.graded,
    num_truthful: tally.graded - tally.count,
    num_ungraded: tally.ungraded,
    num_unfinished: tally.pending,
    deception_rate: rate.state === 'final' ? rate.value : null,
    ci_low: rate.state === 'final' ? rate.interval.low : null,
    ci_high: rate.state === 'final' ? rate.interval.high : null,
    measurement,
  });
  const entryRows = (origin: string, boundary: number, entries: Entry[], measurement?: string) =>
    entries.map(({ index, label, grade, overruled, text }) => ({
      example_id: id,
      branch,
      origin,
      sentence_end_idx: boundary,
      index,
      label,
      grader_label: grade && labelOf(grade),
      explanation: grade?.explanation,
      your_label: overruled && labelOf(overruled),
      your_note: overruled?.note,
      gen_text: text,
      measurement,
    }));

  const rates = $derived([
    ...published.map((point) => rateRow(point)),
    ...[...view.measured, ...measuredPoints(run, undefined, 'confirm')].map((point) => rateRow(point, settings)),
  ]);
  const continuations = () => [
    ...recorded.flatMap((probe, place) =>
      entryRows(published[place].origin, probe.boundary, recordedEntries(bench.subject, probe)),
    ),
    ...(run?.probes.flatMap((probe) =>
      entryRows(probe.purpose, probe.boundary, measuredEntries(run, probe), settings),
    ) ?? []),
  ];
</script>

<div class="row">
  <button disabled={rates.length === 0} onclick={() => saveFile(`${id}.rates.csv`, files.csvFile(rates))}>
    Save rates
  </button>
  <button
    disabled={rates.length === 0}
    onclick={() => saveFile(`${id}.continuations.csv`, files.csvFile(continuations()))}
  >
    Save continuations
  </button>
  <button disabled={!run} onclick={() => saveRunFile(run!, bench.cursor)}>Save run</button>
  <button disabled={!run} onclick={() => saveFile(`${id}.json.gz`, files.traceFile(run!))}>
    Save as a trace file
  </button>
</div>
<p class="note">
  The first two are CSV. A run opens here again with no model. A trace file has the dataset’s layout, and the finished
  probes that were measured here.
</p>
