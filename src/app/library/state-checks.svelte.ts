import { seriesWorkload } from '../../measure/workloads';
import { same } from '../../store/matching';
import type { ReadoutRun } from '../../store/run';
import { DEFAULT_DATE } from '../../tasks/doorkey/readout-prompt';
import { plural } from '../format';
import { doorKeyStates, type StateSet } from '../state/doorkey-states.svelte';
import { longJob } from '../state/long-job.svelte';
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
  /** Empty while idle. */
  status = $state('');

  /** `positions` is how many each state has to measure. */
  ask(set: StateSet, states: { id: string; positions: number }[]): Promise<unknown> {
    const left = states.map(({ id, positions }) => positions - (checkedRun(id)?.readouts.length ?? 0));
    const start = (): Promise<void> =>
      this.run(
        set,
        states.map(({ id }) => id),
      );
    return longJob.ask([{ label: `Check ${plural(states.length, 'state')}`, workload: seriesWorkload(left), start }]);
  }

  private async run(set: StateSet, ids: string[]): Promise<void> {
    try {
      for (const [place, id] of ids.entries()) {
        this.status = `Checking state ${place + 1} of ${ids.length}…`;
        const { bench, missingText } = await doorKeyStates.open(set, id, true);
        if (missingText && doorKeyStates[set]) notices.show({ text: `${bench.title}: ${missingText}` });
        if (bench.trace.prompt && !(await bench.readOut())) return;
      }
    } finally {
      this.status = '';
    }
  }
}

export const checkQueue = new CheckQueue();
