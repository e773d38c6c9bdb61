import { splitExampleId } from '../../datasets/doorkey/trajectory';
import { desk, type Case } from './desk.svelte';
import { doorKeyStates } from './doorkey-states.svelte';
import { notices } from './notices.svelte';
import { resolveReference } from './references';
import { files } from './workers';

const TABLE = /\.(csv|tsv|txt|parquet)$/i;

class Opener {
  busy = $state(0);
  /** So that going back finds a trace's branches and place as they were. */
  private readonly visited: Record<string, Case> = {};

  async resolve(reference: string, mayFetch: boolean): Promise<Case> {
    const known = this.visited[reference];
    // A run is always shown as itself, whatever has been done on its screen since.
    if (known && !known.missingText && !/^(table|run):/.test(reference)) return known;
    this.busy++;
    const opened = await resolveReference(reference, mayFetch).finally(() => this.busy--);
    return opened.published || opened.bench.pinned
      ? (this.visited[opened.reference] = opened)
      : (this.visited[opened.reference] ??= opened);
  }

  show(opened: Case): void {
    this.visited[opened.reference] = opened;
    desk.goTo(desk.place(opened));
  }

  /** After a click. */
  open(reference: string, cursor?: number): Promise<Case | undefined> {
    return notices.attempt(async () => {
      const opened = await this.resolve(reference, true);
      if (cursor !== undefined) opened.bench.moveTo(cursor);
      this.show(opened);
      void notices.attempt(() => desk.readOutIfQuick());
      return opened;
    });
  }

  /** A published state needs its dataset's tables first. */
  async fetchAndOpen(reference: string, cursor: number): Promise<void> {
    if (reference.startsWith('doorkey:') && !doorKeyStates.doorkey) {
      await doorKeyStates.fetch();
      for (const text of doorKeyStates.problems) notices.show({ text });
    }
    await this.open(reference, cursor);
  }

  /** Trajectories, traces, runs and tables. A table and its trajectory are joined, in whichever order they come. */
  async openFiles(picked: File[]): Promise<void> {
    const waiting = desk.readout?.missingText ? desk.readout : null;
    for (const file of picked.filter(({ name }) => !TABLE.test(name))) {
      await notices.attempt(async () => {
        const opened = await this.resolve(`file:${await files.shelve(file)}`, false);
        const completes =
          waiting &&
          splitExampleId(waiting.bench.trace.id).trajectoryId === splitExampleId(opened.bench.trace.id).trajectoryId;
        this.show(completes && opened.steps ? await this.resolve(waiting.reference, false) : opened);
      });
    }
    const tables = picked.filter(({ name }) => TABLE.test(name));
    if (tables.length === 0) return;
    await notices.attempt(async () => {
      const states = await doorKeyStates.openTables(await Promise.all(tables.map((file) => files.shelve(file))));
      if (states.length === 1) return this.show(await this.resolve(`table:${states[0].id}`, false));
      desk.library = { tab: 'table' };
      desk.goTo('library');
    });
  }
}

export const opener = new Opener();
