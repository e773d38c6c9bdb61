import { messageOf } from '../../input';
import { InputError } from '../../input-error';
import type { ModelChoice } from '../../models/catalogue';
import type { ModelInfo } from '../../models/model';
import { Job, jobs } from './jobs.svelte';
import { instrument } from './workers';

export const PRACTICE_CHOICE: ModelChoice = { kind: 'practice', base: new URL('practice/', document.baseURI).href };

class LoadedModel {
  info = $state.raw<ModelInfo | null>(null);
  choice = $state.raw<ModelChoice | null>(null);
  problem = $state('');
  /** Settles when the last model asked for has loaded or failed. */
  private ready: Promise<unknown> = Promise.resolve();

  async loaded(): Promise<ModelInfo> {
    await this.ready;
    if (!this.info) throw new InputError(`No model is loaded. ${this.problem || 'Choose one on the Model screen.'}`);
    return this.info;
  }

  /** Jobs already queued finish on the model that they were asked of. */
  load(choice: ModelChoice): Promise<unknown> {
    [this.info, this.choice, this.problem] = [null, choice, ''];
    return (this.ready = jobs.add(new Job('Loading the model'), async () => {
      try {
        const info = await instrument.load(choice, 4e9);
        if (this.choice === choice) this.info = info;
      } catch (error) {
        if (this.choice === choice) this.problem = messageOf(error);
      }
    }));
  }
}

export const model = new LoadedModel();
