// What is open on each screen, and how things get there.
import type { RecordedProbe } from '../../datasets/deception/read-trace';
import type { Document } from '../../datasets/documents';
import { stepTrace, type Trajectory } from '../../datasets/doorkey/trajectory';
import { defaultChannel } from '../../measure/probe';
import type { Source } from '../../store/run';
import { doorKey } from '../../tasks/doorkey/task';
import { model } from './model.svelte';
import { runs } from './runs.svelte';
import { Workbench } from './workbench.svelte';

export const SCREENS = ['readout', 'resample', 'library', 'model'] as const;
export type Screen = (typeof SCREENS)[number];

export interface Origin {
  source: Source;
  title: string;
  ref: string;
}

export interface ReadoutCase {
  bench: Workbench;
  /** The file that it is a step of. */
  file?: { trajectory: Trajectory; origin: Origin; stepId: number };
}

export interface ResampleCase {
  bench: Workbench;
  recorded: RecordedProbe[];
}

class Desk {
  screen = $state<Screen>('readout');
  readout = $state.raw<ReadoutCase | null>(null);
  resample = $state.raw<ResampleCase | null>(null);

  get bench(): Workbench | undefined {
    return this.screen === 'readout' || this.screen === 'resample' ? this[this.screen]?.bench : undefined;
  }

  open(document: Document, origin: Origin, stepId?: number): void {
    const { source, title, ref } = origin;
    if (document.kind === 'trajectory') {
      const { trajectory } = document;
      stepId ??= (trajectory.steps.find((step) => 'trace' in step) ?? trajectory.steps[0]).stepId;
      const bench = new Workbench({ trace: stepTrace(trajectory, stepId), source }, title, ref);
      this.show({ bench, file: { trajectory, origin, stepId } });
    } else if (document.kind === 'trace') {
      const bench = new Workbench({ trace: document.trace, source }, title, ref);
      bench.settings = { ...bench.settings, channel: defaultChannel(document.hasPublishedRates) };
      bench.moveTo(1);
      this.show({ bench, recorded: document.probes });
    } else {
      const run = runs.get(document.run.id) ?? runs.put(document.run);
      const bench = new Workbench({ trace: run.trace, source: run.source }, run.trace.id, `run:${run.id}`);
      bench.pin(run);
      if (run.method === 'resample') bench.moveTo(run.probes[0]?.boundary ?? 1);
      this.show({ bench });
    }
  }

  show({ bench, recorded = [], ...rest }: ReadoutCase & Partial<ResampleCase>): void {
    this.screen = bench.trace.task === doorKey.id ? 'readout' : 'resample';
    if (this.screen === 'readout') this.readout = { bench, ...rest };
    else this.resample = { bench, recorded };
  }

  /** After a click. The practice model takes a moment, so it need not be asked twice. */
  async readOutIfQuick(): Promise<void> {
    const { bench, screen } = this;
    if (screen === 'readout' && model.choice?.kind === 'practice' && !bench?.pinned) await bench?.readOut();
  }
}

export const desk = new Desk();
