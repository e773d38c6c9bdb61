// Published and measured continuations in the one shape that the screen lists.
import type { RecordedProbe } from '../../datasets/deception/read-trace';
import type { Probe } from '../../store/run';

export interface Entry {
  index: number;
  text: string;
  /** An outcome, or one of the two below. */
  label: string;
  reason: string;
}

export const UNGRADED = 'ungraded';
export const UNFINISHED = 'unfinished';

export function measuredEntries({ planned, continuations }: Probe, draftOf: (index: number) => string): Entry[] {
  const finished = new Map(continuations.map((continuation) => [continuation.index, continuation]));
  return Array.from({ length: planned }, (_, index) => {
    const continuation = finished.get(index);
    if (!continuation) return { index, text: draftOf(index), label: UNFINISHED, reason: '' };
    const { text, grade } = continuation;
    return { index, text, label: grade.outcome ?? UNGRADED, reason: grade.explanation };
  });
}

export const recordedEntries = ({ continuations }: RecordedProbe): Entry[] =>
  continuations.map(({ text, outcome, evaluation }, index) => ({
    index,
    text,
    label: outcome ?? UNGRADED,
    reason: JSON.stringify(evaluation),
  }));
