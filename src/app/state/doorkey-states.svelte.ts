// The DoorKey states that the Library lists, and their join to their reasoning.
import * as v from 'valibot';
import { checkJoin } from '../../datasets/doorkey/join';
import type { PublishedState } from '../../datasets/doorkey/published-states';
import { DISTRIBUTIONS, TRAJECTORIES } from '../../datasets/doorkey/repositories';
import { splitExampleId, stepTrace } from '../../datasets/doorkey/trajectory';
import { messageOf } from '../../input';
import { InputError } from '../../input-error';
import type { Subject } from '../../store/run';
import { parseGrid, renderGrid, type Action, type Grid } from '../../tasks/doorkey/grid';
import { doorKey } from '../../tasks/doorkey/task';
import { generationPrompt } from '../../tasks/scenarios/doorkey';
import type { Case } from './desk.svelte';
import { settings } from './settings';
import { fetchSiteFile } from './site';
import { Stored } from './stored.svelte';
import { Workbench } from './workbench.svelte';
import { files } from './workers';

/** What ships with the page, so that one real check needs no download. */
export interface ShippedState {
  id: string;
  grid: Grid;
  positions: number;
  first: number[];
  optimal: Action[];
}

type ShippedRecord = Omit<ShippedState, 'grid' | 'optimal'> & { grid: string[]; carryingKey: boolean };

export type StateSet = 'doorkey' | 'table';

export const shortName = (id: string): string => id.replace(/^.*(?=keepdoor)/, '').replace(/_step_0*(?=\d)/, ', step ');

class DoorKeyStates {
  shipped = $state.raw<ShippedState[]>([]);
  doorkey = $state.raw<PublishedState[] | null>(null);
  table = $state.raw<PublishedState[] | null>(null);
  problems = $state.raw<string[]>([]);
  fetching = $state(false);
  /** The shelf's keys of the tables last opened. */
  readonly tableKeys = new Stored('tables.1', v.array(v.string()), []);
  /** The shelf's key of each trajectory that the user has opened, by its id. */
  private readonly trajectoryKeys = new Stored('trajectories.1', v.record(v.string(), v.string()), {});
  private starting: Promise<void> | undefined;

  /** From the page's own files and the cache alone. */
  start(): Promise<void> {
    return (this.starting ??= (async () => {
      const { states }: { states: ShippedRecord[] } = await (await fetchSiteFile('doorkey-states.json')).json();
      const grids = states.map(({ grid, carryingKey }) =>
        parseGrid(renderGrid(grid.map((row) => [...row])), carryingKey),
      );
      const optimal = await files.optimalActions(grids);
      this.shipped = states.map((state, at) => ({ ...state, grid: grids[at], optimal: optimal[at] }));
      this.doorkey = (await files.loadPublishedStates(settings.hub.value, false).catch(() => null))?.states ?? null;
      this.table = await files.shelvedStates(this.tableKeys.value).catch(() => null);
    })());
  }

  async fetch(): Promise<void> {
    this.fetching = true;
    try {
      ({ states: this.doorkey, problems: this.problems } = await files.loadPublishedStates(settings.hub.value, true));
    } catch (error) {
      this.problems = [
        `The dataset could not be fetched. ${messageOf(error)} Position 0 of each state, and files that you open, still work.`,
      ];
    }
    this.fetching = false;
  }

  async openTables(keys: string[]): Promise<PublishedState[]> {
    await this.start();
    // A table of change points alone joins the series opened before it.
    const together = [...this.tableKeys.value, ...keys];
    const states = await files.shelvedStates(keys).catch(async (error) => {
      if (!/^No table has/.test(messageOf(error)) || !this.table) throw error;
      return files.shelvedStates((keys = together));
    });
    this.tableKeys.value = keys;
    return (this.table = states);
  }

  remember(trajectoryId: string, key: string): void {
    this.trajectoryKeys.value = { ...this.trajectoryKeys.value, [trajectoryId]: key };
  }

  shippedState(id: string): ShippedState | undefined {
    return this.shipped.find((state) => state.id === id);
  }

  /** A state with its reasoning; without, if that cannot be had or does not fit. */
  async open(set: StateSet, id: string, mayFetch: boolean): Promise<Case> {
    await this.start();
    const first = this.shippedState(id)?.first;
    const whole = this[set]?.find((state) => state.id === id);
    const state =
      whole ??
      (set === 'doorkey' && first
        ? { id, series: [first], ends: null, changePoints: {}, aligned: [], role: '' }
        : undefined);
    if (!state) throw new InputError(`There is no state ${id}. If it is from a table of your own, open that file.`);

    let [subject, missingText] = [this.withoutText(id), 'Only position 0 ships with the page.'];
    try {
      if (whole) [subject, missingText] = [await this.joined(whole, mayFetch), ''];
    } catch (error) {
      missingText = `The reasoning is not shown. ${messageOf(error)}`;
    }
    const bench = new Workbench(subject, shortName(id));
    bench.reach = state.series.length - 1;
    const origin = set === 'doorkey' ? 'Published' : 'From your table';
    return {
      bench,
      reference: `${set}:${id}`,
      published: { state, origin },
      missingText,
      author: set === 'doorkey' ? 'gpt-oss-20b' : undefined,
    };
  }

  private async joined(state: PublishedState, mayFetch: boolean): Promise<Subject> {
    const { trajectoryId, stepId } = splitExampleId(state.id);
    const shelved = await files.shelvedDocument(String(this.trajectoryKeys.value[trajectoryId])).catch(() => null);
    const own = shelved?.kind === 'trajectory' ? shelved.trajectory : undefined;
    if (!own && !this.shippedState(state.id)) throw new InputError(`Open its trajectory, ${trajectoryId}.json.`);
    const trace = checkJoin(
      stepTrace(own ?? (await files.loadTrajectory(settings.hub.value, trajectoryId, mayFetch)), stepId ?? 0),
      state,
    );
    return {
      trace,
      source: own ? { kind: 'file', name: `${trajectoryId}.json` } : { kind: 'dataset', ...TRAJECTORIES },
    };
  }

  private withoutText(id: string): Subject {
    const grid = this.shippedState(id)?.grid;
    const context = grid ? { gridLines: renderGrid(grid.cells), carryingKey: grid.carryingKey } : {};
    const trace = {
      task: doorKey.id,
      id,
      prompt: grid ? generationPrompt(grid) : '',
      reasoning: '',
      sentences: [],
      context,
    };
    return { trace, source: grid ? { kind: 'dataset', ...DISTRIBUTIONS } : { kind: 'file', name: id } };
  }
}

export const doorKeyStates = new DoorKeyStates();
