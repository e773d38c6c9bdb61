import type { ResampleRun, Run } from '../store/run';
import { measuredBy, plural } from './format';

export function describeSampling({ settings, model, trace: { prompt } }: ResampleRun): string {
  const { channel, temperature, topP, repetitionPenalty, seed, maxTokens, contextLimit } = settings;
  return [
    ...(model.family === 'harmony' ? [`${channel} channel`] : []),
    ...(typeof prompt !== 'string' && prompt.effort ? [`${prompt.effort} effort`] : []),
    `temperature ${temperature}, top-p ${topP}, penalty ${repetitionPenalty}, seed ${seed}`,
    ...(maxTokens < contextLimit ? [`at most ${plural(maxTokens, 'token')}`] : []),
  ].join(', ');
}

export const describeRun = (run: Run): string =>
  run.method === 'readout'
    ? `${plural(run.readouts.length, 'readout')} by ${measuredBy(run.model)}, prompt dated ${run.settings.date}`
    : `${plural(run.probes.length, 'probe')} by ${measuredBy(run.model)}, ${describeSampling(run)}`;

/** For an export, which must stand alone. */
export const citeRun = (run: Run): string =>
  [
    describeRun(run),
    `revision ${run.model.revision ?? 'unknown'}`,
    run.method === 'resample' && `grader ${run.graderVersion}`,
    `Juncture ${run.appVersion}`,
  ]
    .filter(Boolean)
    .join(', ');
