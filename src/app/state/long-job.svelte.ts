import { estimateSeconds, type Workload } from '../../measure/speed';
import { model } from './model.svelte';

const LONG_SECONDS = 60;

export interface Offer {
  label: string;
  workload: Workload;
  start(): unknown;
}

/** Gives a long job's time on this device before it starts, beside the quicker ways that exist. */
class LongJob {
  question = $state.raw<(Offer & { seconds: number })[] | null>(null);

  /** The first offer is what the user asked for. It starts at once if it is short, unless `always`. */
  async ask(offers: Offer[], always = false): Promise<unknown> {
    const { practice } = await model.loaded();
    if (!model.speed && (always || !practice)) await model.measureSpeed();
    const { speed } = model;
    // With no speed for a real model, the user has stopped its measurement.
    if (!speed) return practice && !always ? offers[0].start() : undefined;
    const timed = offers.map((offer) => ({ ...offer, seconds: estimateSeconds(speed, offer.workload) }));
    if (!always && timed[0].seconds < LONG_SECONDS) return offers[0].start();
    this.question = timed.filter((offer, place) => place === 0 || offer.seconds < 0.8 * timed[0].seconds);
  }
}

export const longJob = new LongJob();
