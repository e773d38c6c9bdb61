import { messageOf } from '../../input';
import { applyChange, type RunChange } from '../../measure/changes';
import { isEmpty } from '../../measure/merge';
import type { Run } from '../../store/run';
import { saveRunFile } from '../save-file';
import { notices } from './notices.svelte';
import { files, savedRuns } from './workers';

const RETRY_MILLISECONDS = 3000;

/** Every run, saved as it grows. Changes are saved rather than whole runs, so two tabs never overwrite each other. */
class Runs {
  /** Newest first. */
  all = $state.raw<Run[]>([]);
  private readonly unsaved: Record<string, RunChange[]> = {};
  /** The runs whose last save failed. */
  private failed: string[] = [];
  private saving = Promise.resolve();
  private readonly otherTabs = new BroadcastChannel('juncture-runs');
  readonly loaded = notices.attempt(async () => {
    for (const id of await savedRuns.savedRunIds()) await this.reload(id);
  });

  constructor() {
    this.otherTabs.onmessage = ({ data: id }) => void (this.saving = this.saving.then(() => this.reload(id)));
    setInterval(
      () => this.failed.forEach((id) => (this.saving = this.saving.then(() => this.save(id)))),
      RETRY_MILLISECONDS,
    );
    addEventListener(
      'beforeunload',
      (event) => Object.values(this.unsaved).flat().length > 0 && event.preventDefault(),
    );
  }

  get<Kind extends Run>(id: string): Kind {
    return this.all.find((run) => run.id === id) as Kind;
  }

  /** For a run that is new, or that can be merged with its known copy. */
  add<Kind extends Run>(run: Kind): Kind {
    if (!this.get(run.id)) this.show(run);
    return this.change<Kind>(run.id, 'mergeRuns', run);
  }

  /** Another copy of a known run adds its results to it. One that differs from it, as by its labels, is kept beside it. */
  async adopt(run: Run): Promise<Run> {
    const known = this.get(run.id);
    if (known && !(await files.canMerge(known, run))) return this.adopt({ ...run, id: `${run.id}+` });
    return this.add(run);
  }

  change<Kind extends Run>(id: string, ...change: RunChange): Kind {
    const run = applyChange(this.get(id), change) as Kind;
    this.show(run);
    (this.unsaved[id] ??= []).push(change);
    this.saving = this.saving.then(() => this.save(id));
    return run;
  }

  remove(run: Run): void {
    this.all = this.all.filter((other) => other !== run);
    this.saving = this.saving
      .then(() => notices.attempt(() => savedRuns.deleteRun(run.id)))
      .then(() => this.otherTabs.postMessage(run.id));
    notices.show({
      text: `Deleted the ${run.method} run of ${run.trace.id}.`,
      action: { label: 'Undo', run: () => this.adopt(run) },
    });
  }

  private show(run: Run): void {
    this.all = [run, ...this.all.filter((other) => other.id !== run.id)].sort((a, b) =>
      b.createdAt.localeCompare(a.createdAt),
    );
  }

  private async save(id: string): Promise<void> {
    const [run, changes] = [this.get(id), [...this.unsaved[id]]];
    const hadFailed = this.failed.includes(id);
    this.failed = this.failed.filter((other) => other !== id);
    if (changes.length === 0) return;
    try {
      if (run) await this.write(run, changes);
      this.unsaved[id].splice(0, changes.length);
    } catch (error) {
      this.failed.push(id);
      if (hadFailed) return;
      const cause = (error as Error).name === 'QuotaExceededError' ? 'The disk is full.' : messageOf(error);
      const action = { label: 'Export it', run: () => saveRunFile(this.get(id)) };
      notices.show({
        text: `The run of ${run.trace.id} could not be saved in this browser. ${cause} Saving is tried again while this tab is open.`,
        action,
      });
    }
  }

  private async write(run: Run, changes: RunChange[]): Promise<void> {
    if (isEmpty(run)) return savedRuns.deleteRun(run.id).catch(() => {});
    // The whole run is sent only if the changes find nothing to apply to.
    if (!(await savedRuns.saveChanges(run.id, changes))) await savedRuns.saveChanges(run.id, changes, run);
    this.otherTabs.postMessage(run.id);
  }

  private async reload(id: string): Promise<void> {
    await notices.attempt(async () => {
      const stored = await savedRuns.loadRun(id);
      if (stored) this.show((this.unsaved[id] ?? []).reduce(applyChange, stored));
      // One that this tab has worked on stays, and is saved again if it grows.
      else if (!(id in this.unsaved)) this.all = this.all.filter((run) => run.id !== id);
    });
  }
}

export const runs = new Runs();
