import { continuesRun, same } from '../store/matching';
import type { Run } from '../store/run';
import { addContinuations, withPlanned } from './probe';
import { addReadouts } from './readout';

/** A run with the results of another copy of itself. Where both have a continuation, its own stays. */
export function mergeRuns(run: Run, other: Run): Run {
  if (run.method === 'readout') return other.method === 'readout' ? addReadouts(run, other.readouts) : run;
  if (other.method !== 'resample') return run;
  return other.probes.reduce(
    (merged, probe) =>
      addContinuations(
        withPlanned(merged, probe),
        probe.continuations.map((finished) => ({ boundary: probe.boundary, purpose: probe.purpose, finished })),
      ),
    run,
  );
}

export const isEmpty = (run: Run): boolean =>
  run.source.kind !== 'generated' && (run.method === 'readout' ? run.readouts : run.probes).length === 0;

export const isUnfinished = (run: Run): boolean =>
  run.method === 'resample' &&
  (run.searching !== undefined || run.probes.some((probe) => probe.continuations.length < probe.planned));

/** Whether two records are copies of one run, with nothing in one that the other contradicts. */
export function canMerge(run: Run, other: Run): boolean {
  const resultsOf = (each: Run): [string, object][] =>
    each.method === 'readout'
      ? each.readouts.map(({ boundary, logits }) => [`${boundary}`, logits])
      : each.probes.flatMap(({ boundary, purpose, continuations }) =>
          continuations.map((one): [string, object] => [`${boundary} ${purpose} ${one.index}`, one]),
        );
  const own = new Map(resultsOf(run));
  return (
    continuesRun(run, other.trace, other.model, other.settings) &&
    resultsOf(other).every(([key, result]) => same(own.get(key) ?? result, result))
  );
}
