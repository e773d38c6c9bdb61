import { InputError } from '../../input-error';
import { checkReasoning } from '../../limits';
import { DEFAULT_SAMPLES, DEFAULT_SETTINGS, newResampleRun, type ProbeKey } from '../../measure/probe';
import { newReadoutRun, READOUT_TEMPERATURE } from '../../measure/readout';
import type { ModelInfo } from '../../models/model';
import { canBeRelated, continuesRun, isRunOf, same } from '../../store/matching';
import type { ReadoutRun, ResampleRun, ResampleSettings, Run, Source, Subject } from '../../store/run';
import { DEFAULT_DATE } from '../../tasks/doorkey/readout-prompt';
import { counterparts } from '../../tasks/edits';
import type { Trace } from '../../tasks/task';
import { Job, jobs } from './jobs.svelte';
import { runProbes, runReadouts, runSearch, upTo, type ReadoutChoice } from './measuring.svelte';
import { model } from './model.svelte';
import { runs } from './runs.svelte';

export type Change = NonNullable<Source['changes']>[number];

/** The saved runs of a trace and of its branches, oldest first. */
const savedFamily = (subject: Subject): Subject[] => runs.all.filter((run) => canBeRelated(run, subject)).toReversed();

const savedBranches = (subject: Subject): Subject[] => savedFamily(subject).filter(({ source }) => source.changes);

/** A trace that is open on a screen: its branches, the place in it, and its runs by either method. */
export class Workbench {
  /** The original, then each what-if. */
  branches = $state.raw<Subject[]>([]);
  branch = $state(0);
  cursor = $state(0);
  date = $state(DEFAULT_DATE);
  temperature = $state(READOUT_TEMPERATURE);
  settings = $state.raw<ResampleSettings>({ ...DEFAULT_SETTINGS, channel: 'analysis' });
  samples = $state(DEFAULT_SAMPLES);
  /** A run that the user chose to look at, whichever model made it. */
  pinned = $state<string | null>(null);
  /** The last boundary of a published series, which can be stepped through even without its text. */
  reach = $state(0);
  /** While the model is still writing the trace, there is nothing fixed to measure. */
  writing = false;

  readonly subject = $derived(this.branches[this.branch]);
  readonly trace = $derived(this.subject.trace);
  readonly last = $derived(Math.max(this.trace.sentences.length, this.branch === 0 ? this.reach : 0));
  readonly counterparts = $derived(counterparts(this.trace, this.branches[0].trace));
  readonly runs = $derived(runs.all.filter((run) => isRunOf(run, this.trace)));
  readonly readoutRun = $derived(this.shown<ReadoutRun>('readout'));
  readonly resampleRun = $derived(this.shown<ResampleRun>('resample'));

  constructor(
    opened: Subject,
    readonly title: string,
  ) {
    // A branch comes from a saved run, so the others have loaded. An original need not wait for them.
    const original = opened.source.changes && savedFamily(opened).find(({ source }) => !source.changes);
    this.includeBranches(original ? [original, ...savedBranches(opened), opened] : [opened]);
    this.branch = this.branches.findIndex(({ trace }) => same(trace, opened.trace));
    void runs.loaded.then(() => this.includeBranches(savedBranches(opened)));
  }

  moveTo(boundary: number): void {
    this.cursor = Math.max(0, Math.min(this.last, boundary));
  }

  showBranch(branch: number): void {
    this.branch = branch;
    this.moveTo(this.cursor);
  }

  /** Leaves the present trace as it is, and goes on in a changed copy. */
  addBranch(trace: Trace, change: Change): void {
    checkReasoning(trace.reasoning, () => trace.sentences);
    const { source } = this.subject;
    this.branches = [...this.branches, { trace, source: { ...source, changes: [...(source.changes ?? []), change] } }];
    this.showBranch(this.branches.length - 1);
  }

  pin(run: Run): void {
    this.pinned = run.id;
    if (run.method === 'readout') this.date = run.settings.date;
    else this.settings = run.settings;
  }

  /** The run of a trace by the loaded model, with the present settings. New results join it. */
  matching<Kind extends Run>(method: Kind['method'], trace = this.trace, date = this.date): Kind | undefined {
    const { info } = model;
    const settings = method === 'resample' ? this.settings : { date };
    return runs.all.find(
      (run): run is Kind => run.method === method && info !== null && continuesRun(run, trace, info, settings),
    );
  }

  /** For a branch, the original's run by the same model and settings. */
  baseline<Kind extends Run>(run: Kind | undefined): Kind | undefined {
    if (!run || this.branch === 0) return undefined;
    return runs.all.find(
      (other): other is Kind =>
        other.method === run.method && continuesRun(other, this.branches[0].trace, run.model, run.settings),
    );
  }

  /** Resolves to whether it finished. */
  async readOut({
    subject = this.subject,
    date = this.date,
    ...options
  }: ReadoutChoice & { subject?: Subject; date?: string } = {}): Promise<boolean> {
    const info = await this.loadedModel();
    const run =
      this.matching<ReadoutRun>('readout', subject.trace, date) ?? runs.add(newReadoutRun(subject, info, date));
    if (!options.only && run.readouts.length > subject.trace.sentences.length) return true;
    return jobs.add(new Job(`Reading out “${this.title}”`, run.id), (job) => runReadouts(run.id, options, job));
  }

  /** Adds `count` continuations at each boundary, or with `topUp` brings each to that many. Unfinished ones are finished. */
  async resample(
    boundaries: number[],
    count: number,
    { topUp = false, purpose = 'measure' as ProbeKey['purpose'], subject = this.subject } = {},
  ): Promise<boolean> {
    const { id } = await this.ownResampleRun(subject);
    const keys = boundaries.map((boundary) => ({ boundary, purpose }));
    const label = boundaries.length === 1 ? `boundary ${boundaries[0]}` : `${boundaries.length} boundaries`;
    return jobs.add(new Job(`Resampling ${label} of “${this.title}”`, id), (job) =>
      runProbes(id, keys, topUp ? upTo(count) : () => count, job),
    );
  }

  async search(samples: number): Promise<void> {
    const { id } = await this.ownResampleRun(this.subject);
    await jobs.add(new Job(`Searching “${this.title}”`, id), (job) => runSearch(id, samples, job));
  }

  /** Goes on with whatever a stop, a reload or a crash left unfinished. */
  async resume({ id, probes, searching }: ResampleRun): Promise<void> {
    await jobs.add(new Job(`Resuming “${this.title}”`, id), async (job) => {
      await runProbes(
        id,
        probes.map(({ boundary, purpose }) => ({ boundary, purpose })),
        () => 0,
        job,
      );
      if (searching) await runSearch(id, searching, job);
    });
  }

  async ownResampleRun(subject: Subject): Promise<ResampleRun> {
    const info = await this.loadedModel();
    return (
      this.matching<ResampleRun>('resample', subject.trace) ?? runs.add(newResampleRun(subject, info, this.settings))
    );
  }

  private includeBranches(subjects: Subject[]): void {
    for (const { trace, source } of subjects)
      if (!this.branches.some((known) => same(known.trace, trace)))
        this.branches = [...this.branches, { trace, source }];
  }

  private async loadedModel(): Promise<ModelInfo> {
    if (this.writing) throw new InputError('The model is still writing this trace. Wait for it, or stop it.');
    const [info] = await Promise.all([model.loaded(), runs.loaded]);
    this.pinned = null;
    return info;
  }

  private shown<Kind extends Run>(method: Kind['method']): Kind | undefined {
    return (
      this.runs.find((run): run is Kind => run.id === this.pinned && run.method === method) ?? this.matching(method)
    );
  }
}
