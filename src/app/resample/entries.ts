// Published and measured continuations in the one shape that the screen lists.
import * as v from 'valibot';
import type { RecordedProbe } from '../../datasets/deception/read-trace';
import type { Continuation, Probe, ResampleRun, Subject } from '../../store/run';
import type { Grade } from '../../tasks/task';
import { drafts } from '../state/measuring.svelte';
import { runs } from '../state/runs.svelte';
import { Stored } from '../state/stored.svelte';

export const UNGRADED = 'ungraded';
export const UNFINISHED = 'unfinished';

export interface Entry {
  index: number;
  text: string;
  /** The label that counts: an outcome, or one of the two above. */
  label: string;
  /** Juncture's grade, once it has finished. */
  grade?: Grade;
  /** Whether that differs from the file's label. */
  disputed?: boolean;
  overruled?: Continuation['overruled'];
  setOverruled?(overruled: Continuation['overruled']): void;
}

export const labelOf = ({ outcome }: { outcome: string | null }): string => outcome ?? UNGRADED;

export function measuredEntries(run: ResampleRun, probe: Probe): Entry[] {
  const finished = new Map(probe.continuations.map((continuation) => [continuation.index, continuation]));
  return Array.from({ length: probe.planned }, (_, index): Entry => {
    const continuation = finished.get(index);
    if (!continuation) return { index, text: drafts.of(run.id, probe, index), label: UNFINISHED };
    const { text, grade, overruled } = continuation;
    const setOverruled = (next: Entry['overruled']): void =>
      void runs.change(run.id, 'overrule', { boundary: probe.boundary, purpose: probe.purpose }, index, next);
    return { index, text, grade, overruled, setOverruled, label: labelOf(overruled ?? grade) };
  });
}

/** A file's labels never change, so the user's are kept beside them. */
const ownLabels = new Stored(
  'labels.1',
  v.record(v.string(), v.optional(v.object({ outcome: v.nullable(v.string()), note: v.string() }))),
  {},
);

export const recordedEntries = ({ source, trace }: Subject, { boundary, continuations }: RecordedProbe): Entry[] =>
  continuations.map((continuation, index) => {
    const key = JSON.stringify([source.name, source.revision, trace.id, boundary, index, continuation.text]);
    return {
      index,
      text: continuation.text,
      label: labelOf(continuation),
      grade: continuation.ours,
      disputed: continuation.ours.outcome !== continuation.outcome,
      overruled: ownLabels.value[key] ?? continuation.overruled ?? undefined,
      setOverruled: (overruled) => (ownLabels.value = { ...ownLabels.value, [key]: overruled }),
    };
  });

export const reasonOf = ({ grade }: Entry): string =>
  grade ? String(grade.evaluation.reason ?? grade.explanation) : '';
