import { proxy } from 'comlink';
import * as v from 'valibot';
import { version } from '../../../package.json';
import type { PromptCheck } from '../../engine/self-check';
import { messageOf } from '../../input';
import { InputError } from '../../input-error';
import type { Speed } from '../../measure/speed';
import type { ModelChoice } from '../../models/catalogue';
import type { ModelInfo } from '../../models/model';
import { Job, jobs } from './jobs.svelte';
import { notices } from './notices.svelte';
import { settings } from './settings';
import { pinnedModel, siteAddress } from './site';
import { Stored } from './stored.svelte';
import { instrument, instrumentStarted } from './workers';

export const PRACTICE_CHOICE: ModelChoice = { kind: 'practice', base: siteAddress('practice/') };

// Both are measured again for a new version, so their shapes need no migration.
const checks = new Stored('checks.1', v.record(v.string(), v.custom<PromptCheck[]>(Array.isArray)), {});
const speeds = new Stored('speeds.1', v.record(v.string(), v.custom<Speed>(Boolean)), {});

const keyOf = ({ name, fingerprint, device }: ModelInfo): string =>
  JSON.stringify([version, name, fingerprint, device, navigator.userAgent]);

class LoadedModel {
  choice = $state.raw<ModelChoice | null>(null);
  problem = $state('');
  /** The budget that it was loaded with, in MB. */
  budget = $state(0);
  private unchecked = $state.raw<ModelInfo | null>(null);
  /** Settles when the last model asked for has loaded or failed. */
  private ready: Promise<unknown> = Promise.resolve();

  readonly check: PromptCheck[] | undefined = $derived(
    this.unchecked ? checks.value[keyOf(this.unchecked)] : undefined,
  );
  readonly speed: Speed | undefined = $derived(
    this.unchecked ? speeds.value[this.speedKey(this.unchecked)] : undefined,
  );
  readonly info: ModelInfo | null = $derived.by(() => {
    if (!this.unchecked || !this.check) return this.unchecked;
    return {
      ...this.unchecked,
      selfCheck: this.check.length > 0 && this.check.every((prompt) => prompt.passed) ? 'passed' : 'failed',
    };
  });

  async loaded(): Promise<ModelInfo> {
    await this.ready;
    if (!this.info) throw new InputError(`No model is loaded. ${this.problem || 'Choose one on the Model screen.'}`);
    return this.info;
  }

  /** Jobs already queued finish on the model that they were asked of. */
  load(choice: ModelChoice): Promise<unknown> {
    [this.unchecked, this.choice, this.problem] = [null, choice, ''];
    const notify = (text: string, lowered?: number): void => {
      notices.show({ text });
      if (lowered && choice.kind !== 'practice')
        this.budget = settings.budgetMegabytes.value = Math.round(lowered / 1e6);
    };
    return (this.ready = jobs
      .add(new Job('Loading the model'), async (job) => {
        try {
          this.budget = settings.budgetMegabytes.value;
          const loading = instrument.load(choice, this.budget * 1e6, job.reporter(), proxy(notify));
          const [info] = await Promise.all([loading, instrumentStarted]);
          if (this.choice !== choice || !info) return;
          if (info.revision === (await pinnedModel).revision && !checks.value[keyOf(info)])
            await this.checkWithin(job, info);
          // A stopped check is a stopped load, or results would go unmarked.
          if (this.choice === choice && !job.stopped) this.unchecked = info;
        } catch (error) {
          if (this.choice !== choice) return;
          this.problem = messageOf(error);
          notices.show({ text: this.problem });
        }
      })
      .then(() => {
        if (this.choice === choice && !this.info) this.problem ||= 'Loading was stopped. Choose a model to go on.';
      }));
  }

  async runSelfCheck(): Promise<void> {
    const info = await this.loaded();
    await jobs.add(new Job('Checking this device'), (job) => this.checkWithin(job, info));
  }

  async measureSpeed(): Promise<void> {
    const key = this.speedKey(await this.loaded());
    await jobs.add(new Job('Measuring this device’s speed'), async (job) => {
      const speed = await instrument.speed(job.reporter());
      if (speed) speeds.value = { ...speeds.value, [key]: speed };
    });
  }

  /** A server's speed depends on its requests at a time, as the engine's does on its memory. */
  private speedKey(info: ModelInfo): string {
    return keyOf(info) + (this.choice?.kind === 'server' ? this.choice.concurrency : this.budget);
  }

  private async checkWithin(job: Job, info: ModelInfo): Promise<void> {
    job.throwIfStopped();
    job.label = 'Checking this device against published logits';
    const result = await instrument.selfCheck((await pinnedModel).selfCheck.prompts, job.reporter());
    if (result) checks.value = { ...checks.value, [keyOf(info)]: result };
  }
}

export const model = new LoadedModel();
