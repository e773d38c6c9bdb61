import type { ModelInfo } from '../models/model';
import type { Interval } from '../stats/intervals';

/** Never rounds to 0% or 100% what is neither. */
export function percent(share: number, digits = 1): string {
  const step = 10 ** -digits;
  if (share > 0 && 100 * share < step / 2) return `<${step.toFixed(digits)}%`;
  if (share < 1 && 100 * share >= 100 - step / 2) return `>${(100 - step).toFixed(digits)}%`;
  return `${(100 * share).toFixed(digits)}%`;
}

export const percentRange = ({ low, high }: Interval): string => `${percent(low)} to ${percent(high)}`;

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const modelName = ({ name, practice, quantised, selfCheck }: ModelInfo): string =>
  `${practice ? 'the practice model' : name}${quantised ? ' (quantised)' : ''}${selfCheck === 'failed' ? ' (FAILED ITS SELF-CHECK)' : ''}`;

export const measuredBy = (model: ModelInfo): string =>
  `${modelName(model)} on ${model.device === 'cpu' ? 'the CPU' : model.device}${model.chatFormat ? '' : ' (framed as in Juncture 0.1)'}`;

/** A difference of shares, in signed percentage points. */
export const points = (difference: number): string =>
  `${difference < 0 ? '−' : '+'}${Math.abs(100 * difference).toFixed(1)}`;
