import { proxy } from 'comlink';
import * as v from 'valibot';
import { version } from '../../../package.json';
import { messageOf } from '../../input';
import { InputError } from '../../input-error';
import type { Loaded, LoadEvents } from '../../measure/instrument';
import type { Speed } from '../../measure/speed';
import type { ModelChoice } from '../../models/catalogue';
import type { ModelInfo } from '../../models/model';
import { Job, jobs } from './jobs.svelte';
import { notices } from './notices.svelte';
import { settings } from './settings';
import { siteAddress } from './site';
import { Stored } from './stored.svelte';
import { instrument, instrumentStarted } from './workers';

export const PRACTICE_CHOICE: ModelChoice = { kind: 'practice', base: siteAddress('practice/') };

// Measured again for a new version, so the shape needs no migration.
const speeds = new Stored('speeds.1', v.record(v.string(), v.custom<Speed>(Boolean)), {});

/** A folder has to be picked again, and nothing of a server is stored. */
const isOnDisk = (choice: unknown): boolean => v.is(v.object({ kind: v.picklist(['download', 'web-llm']) }), choice);
const lastUsed = new Stored('last-model.1', v.nullable(v.custom<ModelChoice>(isOnDisk)), null);

class LoadedModel {
  choice = $state.raw<ModelChoice | null>(null);
  problem = $state('');
  /** The budget that it was loaded with, in MB. */
  budget = $state(0);
  private current = $state.raw<Loaded | null>(null);
  /** Settles when the last model asked for has loaded or failed. */
  private ready: Promise<unknown> = Promise.resolve();

  readonly info: ModelInfo | null = $derived(this.current?.info ?? null);
  readonly check = $derived(this.current?.selfCheck);
  readonly speed: Speed | undefined = $derived(this.info ? speeds.value[this.speedKey(this.info)] : undefined);

  async loaded(): Promise<ModelInfo> {
    // A load that fails can start another.
    for (let awaited; awaited !== this.ready;) await (awaited = this.ready);
    if (!this.info) throw new InputError(`No model is loaded. ${this.problem || 'Choose one on the Model screen.'}`);
    return this.info;
  }

  /** The user's choice, which the next visit starts with. */
  async use(choice: ModelChoice): Promise<void> {
    await this.load(choice);
    if (this.choice === choice && this.info) lastUsed.value = isOnDisk(choice) ? choice : null;
  }

  /** The last model used, or else the practice model. */
  async restore(): Promise<void> {
    const choice = lastUsed.value;
    if (!choice) return void this.load(PRACTICE_CHOICE);
    const error = await this.load(choice, { storedOnly: true });
    if (this.choice !== choice || this.info) return;
    if (error && error.name !== 'ModelInUse') lastUsed.value = null;
    notices.show({ text: 'The last model used did not load, so the practice model is in use.' });
    await this.load(PRACTICE_CHOICE);
  }

  /** Unloads a model so that it can be deleted, and forgets it once it has been. */
  async deleting(isDeleted: (choice: ModelChoice) => boolean, remove: () => Promise<void>): Promise<void> {
    if (this.choice && isDeleted(this.choice)) await this.load(PRACTICE_CHOICE);
    await remove();
    if (lastUsed.value && isDeleted(lastUsed.value)) lastUsed.value = null;
  }

  /** Loads it again within the present budget. The self-check needs the memory to itself, so it runs only in a load. */
  async reload({ recheck = false } = {}): Promise<void> {
    await this.load(this.choice!, { recheck });
  }

  async measureSpeed(): Promise<void> {
    const key = this.speedKey(await this.loaded());
    await jobs.add(new Job('Measuring this device’s speed'), async (job) => {
      const speed = await instrument.speed(job.reporter());
      if (speed) speeds.value = { ...speeds.value, [key]: speed };
    });
  }

  /** Resolves to the failure, if there is one. Jobs already queued finish on the model that they were asked of. */
  private load(choice: ModelChoice, { recheck = false, storedOnly = false } = {}): Promise<Error | undefined> {
    this.current = null;
    this.choice = choice;
    this.problem = '';
    let failure: Error | undefined;
    const loading = jobs.add(new Job('Loading the model'), async (job) => {
      try {
        this.budget = settings.budgetMegabytes.value;
        const options = { budget: this.budget * 1e6, recheck, storedOnly };
        const request = instrument.load(choice, options, job.reporter(), proxy(this.eventsOf(choice)));
        const [loaded] = await Promise.all([request, instrumentStarted]);
        if (this.choice === choice && loaded && !job.stopped) this.current = loaded;
      } catch (error) {
        failure = error as Error;
        this.fail(choice, messageOf(error));
      }
    });
    const settled = loading.then(() => {
      if (this.choice === choice && !this.info) this.problem ||= 'Loading was stopped. Choose a model to go on.';
      return failure;
    });
    this.ready = settled;
    return settled;
  }

  private eventsOf(choice: ModelChoice): LoadEvents {
    return {
      notify: (text, lowered) => {
        notices.show({ text });
        if (lowered && choice.kind !== 'practice')
          this.budget = settings.budgetMegabytes.value = Math.round(lowered / 1e6);
      },
      lost: (text) => this.fail(choice, text),
    };
  }

  private fail(choice: ModelChoice, problem: string): void {
    if (this.choice !== choice) return;
    this.current = null;
    this.problem = problem;
    notices.show({ text: problem });
  }

  /** A server's speed depends on its requests at a time, as the engine's does on its memory. */
  private speedKey({ name, fingerprint, device }: ModelInfo): string {
    const capacity = this.choice?.kind === 'server' ? this.choice.concurrency : this.budget;
    return JSON.stringify([version, name, fingerprint, device, navigator.userAgent]) + capacity;
  }
}

export const model = new LoadedModel();
