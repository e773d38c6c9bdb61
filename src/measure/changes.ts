// Every way in which a run changes, as data, so that a worker can apply it to the stored record too.
import type { ReadoutRun, ResampleRun, Run } from '../store/run';
import { mergeRuns } from './merge';
import { addContinuations, dropUnfinished, overrule, withPlanned } from './probe';
import { addReadouts } from './readout';

/** Applying one twice must do no harm. */
const CHANGES = {
  addReadouts,
  withPlanned,
  addContinuations,
  dropUnfinished,
  overrule,
  mergeRuns,
  withSearch: (run: ResampleRun, searching: number | undefined): Run => ({ ...run, searching }),
  withWriting: (run: Run, { trace, readouts }: Pick<ReadoutRun, 'trace' | 'readouts'>): Run =>
    run.method === 'readout' ? { ...run, trace, readouts } : { ...run, trace },
};

type Changes = typeof CHANGES;
type AfterRun<Apply> = Apply extends (run: never, ...details: infer Details) => Run ? Details : never;
export type RunChange = { [Name in keyof Changes]: [Name, ...AfterRun<Changes[Name]>] }[keyof Changes];

export const applyChange = (run: Run, [name, ...details]: RunChange): Run =>
  (CHANGES[name] as (run: Run, ...details: unknown[]) => Run)(run, ...details);
