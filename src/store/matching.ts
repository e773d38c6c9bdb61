import type { ModelInfo } from '../models/model';
import { doorKey } from '../tasks/doorkey/task';
import { GRADER_VERSION } from '../tasks/grading';
import type { Trace } from '../tasks/task';
import type { Run, Subject } from './run';

/** JSON with sorted keys, so that equal values give equal text. */
const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );

const keys = new WeakMap<object, string>();

/** Records are never changed in place, so each is written out once. */
export function same(a: object, b: object): boolean {
  for (const record of [a, b]) if (!keys.has(record)) keys.set(record, canonical(record));
  return keys.get(a) === keys.get(b);
}

export const isRunOf = (run: Run, trace: Trace): boolean => run.trace.id === trace.id && same(run.trace, trace);

/** Whether one can be a branch of the other. Only a DoorKey edit changes the prompt or the state. */
export function canBeRelated(a: Subject, b: Subject): boolean {
  if (a.trace.id !== b.trace.id || a.source.name !== b.source.name) return false;
  return a.trace.task === doorKey.id || same([a.trace.prompt, a.trace.context], [b.trace.prompt, b.trace.context]);
}

/** Results join a run only if all of these agree, so runs of different models or settings are never pooled. */
export const continuesRun = (run: Run, trace: Trace, model: ModelInfo, settings: Run['settings']): boolean =>
  isRunOf(run, trace) &&
  same(run.model, model) &&
  same(run.settings, settings) &&
  (run.method === 'readout' || run.graderVersion === GRADER_VERSION);
