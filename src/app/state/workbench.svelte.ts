import { DEFAULT_SAMPLES, DEFAULT_SETTINGS, newResampleRun, planProbe, type ProbeKey } from '../../measure/probe';
import { newReadoutRun, READOUT_TEMPERATURE, type ReadoutOptions } from '../../measure/readout';
import type { ModelInfo } from '../../models/model';
import { continuesRun, isRunOf } from '../../store/matching';
import type { ReadoutRun, ResampleRun, ResampleSettings, Run, Subject } from '../../store/run';
import { DEFAULT_DATE } from '../../tasks/doorkey/readout-prompt';
import type { Trace } from '../../tasks/task';
import { Job, jobs } from './jobs.svelte';
import { runProbes, runReadouts } from './measuring.svelte';
import { model } from './model.svelte';
import { runs } from './runs.svelte';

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

  readonly subject = $derived(this.branches[this.branch]);
  readonly trace = $derived(this.subject.trace);
  readonly last = $derived(this.trace.sentences.length);
  readonly runs = $derived(runs.all.filter((run) => isRunOf(run, this.trace)));
  readonly readoutRun = $derived(this.shown<ReadoutRun>('readout'));
  readonly resampleRun = $derived(this.shown<ResampleRun>('resample'));

  constructor(
    original: Subject,
    readonly title: string,
    /** How the address names it. */
    readonly ref: string,
  ) {
    this.branches = [original];
  }

  moveTo(boundary: number): void {
    this.cursor = Math.max(0, Math.min(this.last, boundary));
  }

  showBranch(branch: number): void {
    this.branch = branch;
    this.moveTo(this.cursor);
  }

  pin(run: Run): void {
    this.pinned = run.id;
    if (run.method === 'readout') this.date = run.settings.date;
    else this.settings = run.settings;
  }

  /** The run of a trace by the loaded model, with the present settings. New results join it. */
  matching<Kind extends Run>(method: Kind['method'], trace: Trace = this.trace): Kind | undefined {
    const { info } = model;
    const settings = method === 'resample' ? this.settings : { date: this.date };
    return runs.all.find(
      (run): run is Kind => run.method === method && info !== null && continuesRun(run, trace, info, settings),
    );
  }

  async readOut(options: Pick<ReadoutOptions, 'only' | 'topTokens'> = {}): Promise<void> {
    const run = await this.current<ReadoutRun>('readout', (info) => newReadoutRun(this.subject, info, this.date));
    if (!options.only && (jobs.on(run.id) || run.readouts.length > this.last)) return;
    await jobs.add(new Job(`Reading out “${this.title}”`, run.id), (job) => runReadouts(run.id, options, job));
  }

  currentResampleRun(): Promise<ResampleRun> {
    return this.current<ResampleRun>('resample', (info) => newResampleRun(this.subject, info, this.settings));
  }

  /** Adds `count` continuations at each boundary, and finishes any that an earlier stop left. */
  async resample(boundaries: number[], count: number, purpose: ProbeKey['purpose'] = 'measure'): Promise<void> {
    const { id } = await this.currentResampleRun();
    const keys = boundaries.map((boundary) => ({ boundary, purpose }));
    const label = boundaries.length === 1 ? `boundary ${boundaries[0]}` : `${boundaries.length} boundaries`;
    await jobs.add(new Job(`Resampling ${label} of “${this.title}”`, id), async (job) => {
      for (const key of keys) runs.put(await planProbe(runs.get(id), key, count));
      await runProbes(id, keys, job);
    });
  }

  private shown<Kind extends Run>(method: Kind['method']): Kind | undefined {
    return (
      this.runs.find((run): run is Kind => run.id === this.pinned && run.method === method) ?? this.matching(method)
    );
  }

  private async current<Kind extends Run>(method: Kind['method'], create: (info: ModelInfo) => Kind): Promise<Kind> {
    const info = await model.loaded();
    this.pinned = null;
    return this.matching<Kind>(method) ?? runs.put(create(info));
  }
}
