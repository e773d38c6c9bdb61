import { same } from '../../store/matching';
import type { ReadoutRun } from '../../store/run';
import { DEFAULT_DATE } from '../../tasks/doorkey/readout-prompt';
import { doorKeyStates, type StateSet } from '../state/doorkey-states.svelte';
import { model } from '../state/model.svelte';
import { notices } from '../state/notices.svelte';
import { runs } from '../state/runs.svelte';

/** The loaded model's fullest run of an unedited state, at the default date. */
export const checkedRun = (id: string): ReadoutRun | undefined =>
  runs.all
    .filter((run): run is ReadoutRun => run.method === 'readout' && run.trace.id === id && !run.source.changes)
    .filter((run) => run.settings.date === DEFAULT_DATE && model.info && same(run.model, model.info))
    .sort((a, b) => b.readouts.length - a.readouts.length)[0];

/** Measures states one after another. What is already saved is passed over, so starting again resumes. */
class CheckQueue {
  running = $state(false);

  async run(set: StateSet, ids: string[]): Promise<void> {
    this.running = true;
    try {
      for (const id of ids) {
        const { bench, missingText } = await doorKeyStates.open(set, id, true);
        if (missingText && doorKeyStates[set]) notices.show({ text: `${bench.title}: ${missingText}` });
        if (bench.trace.prompt && !(await bench.readOut())) return;
      }
    } finally {
      this.running = false;
    }
  }
}

export const checkQueue = new CheckQueue();
