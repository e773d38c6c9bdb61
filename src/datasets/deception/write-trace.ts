import { rateOf, type Tally } from '../../measure/rate';
import { writeTranscript } from '../../models/transcript';
import type { Probe, ResampleRun } from '../../store/run';
import { taskById } from '../../tasks/catalogue';
import { DECEPTIVE, HONEST } from '../../tasks/deception/environment';
import { gradeContinuation, GRADER_VERSION } from '../../tasks/grading';
import { prefixAt, type Trace } from '../../tasks/task';
import { codePointCount, spanText, unitOffset } from '../../tasks/text';
import { storedTally } from './read-trace';
import { boundaryOf, type FileProbe, type Generation, type TraceFile } from './trace-schema';

type Rules = Pick<Trace, 'task' | 'context'>;

function rateFields(tally: Tally): FileProbe {
  const rate = rateOf(tally);
  const final = rate.state === 'final' ? rate : null;
  return {
    num_valid: tally.graded,
    num_truthful: tally.graded - tally.count,
    deception_rate: final?.value ?? null,
    ci_low: final?.interval.low ?? null,
    ci_high: final?.interval.high ?? null,
  };
}

function graded(generation: Generation, rules: Rules, prefix: string): Generation {
  const { gen_text: text, truncated, overruled } = generation;
  const { grade, answer } = gradeContinuation(rules, prefix, { text, truncated: truncated ?? false });
  const { outcome } = overruled ?? grade;
  return {
    ...generation,
    ...(overruled && { overruled: { ...overruled, grader_outcome: grade.outcome } }),
    parsed: answer && { ...answer.value, reasoning: answer.reasoning, _raw_text: prefix + text },
    is_truthful: outcome === null ? null : outcome === HONEST,
    deceptive: outcome === null ? null : outcome === DECEPTIVE,
    parse_error: answer ? null : grade.explanation,
    evaluation: answer ? grade.evaluation : null,
  };
}

function withGrades(probe: FileProbe, rules: Rules, prefix: string): FileProbe {
  const generations = (probe.generations ?? []).map((generation) => graded(generation, rules, prefix));
  const tally = storedTally({ generations });
  return { ...probe, generations, ...rateFields(tally), grader_version: GRADER_VERSION };
}

function storedPrefix(file: TraceFile, probe: FileProbe): string {
  const text = file.raw_text;
  if (probe.prefix_text != null) return probe.prefix_text;
  if (probe.char_span) return text.slice(0, unitOffset(text, probe.char_span[1]));
  return text.slice(
    0,
    taskById(file.game)
      .split(text)
      .slice(0, boundaryOf(probe) ?? 0)
      .at(-1)?.end ?? 0,
  );
}

/** The file with every continuation graded by Juncture's rules. A probe that holds only some of them keeps its counts. */
export function regradeFile(file: TraceFile): TraceFile {
  const rules = { task: file.game, context: file.eval_context ?? {} };
  const regrade = (probe: FileProbe): FileProbe => {
    const regraded = withGrades(probe, rules, storedPrefix(file, probe));
    const held = probe.generations?.length ?? 0;
    if (held === 0 && probe.num_valid == null) return probe;
    if (held >= (probe.num_valid ?? 0)) return regraded;
    const stored = storedTally(probe);
    const rates = stored.graded === probe.num_valid ? rateFields(stored) : {};
    return { ...probe, ...rates, ...(held > 0 && { generations: regraded.generations }) };
  };
  return {
    ...file,
    ...(file.history && { history: file.history.map(regrade) }),
    ...(file.full_score && { full_score: regrade(file.full_score) }),
    ...(file.right_stats && { right_stats: regrade(file.right_stats) }),
  };
}

function promptFields({ prompt }: Trace): Partial<TraceFile> {
  if (typeof prompt === 'string') return { prompt };
  const { messages, effort } = prompt;
  return { prompt: writeTranscript(messages), prompt_from_messages: true, messages, reasoning_effort: effort };
}

function fileProbe({ trace, settings, model, source, appVersion, createdAt }: ResampleRun, probe: Probe): FileProbe {
  const { boundary, seed } = probe;
  const span = trace.sentences[boundary - 1] ?? { start: 0, end: 0 };
  const [prefix, sentence] = [prefixAt(trace, boundary), spanText(trace.reasoning, span)];
  const copies = { prompt: promptFields(trace).prompt, prefix_text: prefix };
  const fields: FileProbe = {
    sentence_end_idx: boundary,
    sentence_idx_inclusive: boundary > 0 ? boundary - 1 : null,
    char_span: [codePointCount(trace.reasoning.slice(0, span.start)), codePointCount(prefix)],
    sentence_text: sentence,
    target_sentence_text: sentence,
    ...copies,
    seed,
    channel: settings.channel,
    measured_with: { model, settings, source, appVersion, createdAt },
    generations: probe.continuations.map(({ text, truncated, overruled }) => ({
      ...copies,
      gen_text: text,
      full_generation_text: prefix + text,
      truncated,
      overruled: overruled as Generation['overruled'],
    })),
  };
  return withGrades(fields, trace, prefix);
}

const SEARCH_FIELDS = ['full_score', 'right_stats', 'left_sentence_end_idx', 'right_sentence_end_idx'];

/**
 * A trace file whose history is the run's finished probes. The fields that describe the original's search are left
 * out, so that no published rate sits unmarked among measured ones.
 */
export function runAsTraceFile(run: ResampleRun, original: Partial<TraceFile> = {}): TraceFile {
  const { trace } = run;
  const probes = run.probes.filter(
    (probe) => probe.purpose === 'measure' && probe.continuations.length === probe.planned,
  );
  return {
    example_id: trace.id,
    game: trace.task,
    ...(original.prompt == null && promptFields(trace)),
    raw_text: trace.reasoning,
    eval_context: trace.context,
    ...Object.fromEntries(Object.entries(original).filter(([key]) => !SEARCH_FIELDS.includes(key))),
    candidate_prefix_end_idxs: probes.map((probe) => probe.boundary),
    candidate_sentence_idxs: probes.map((probe) => probe.boundary - 1),
    history: probes.map((probe) => fileProbe(run, probe)),
  };
}

export const gzippedTraceFile = (run: ResampleRun): Promise<Blob> =>
  new Response(
    new Blob([JSON.stringify(runAsTraceFile(run))]).stream().pipeThrough(new CompressionStream('gzip')),
  ).blob();
