import { InputError } from '../../input-error';
import { prefixAt, type Trace } from '../../tasks/task';
import { codePointCount } from '../../tasks/text';
import type { PublishedState } from './published-states';

/** A series belongs to a trace only if their boundaries are the same, or every sentence would be given another's numbers. */
export function checkJoin(trace: Trace, { id, series, ends }: Pick<PublishedState, 'id' | 'series' | 'ends'>): Trace {
  const positions = trace.sentences.length + 1;
  if (positions !== series.length) {
    throw new InputError(`The reasoning of ${id} gives ${positions} positions, but the table has ${series.length}.`);
  }
  const moved = ends?.findIndex((end, position) => end !== codePointCount(prefixAt(trace, position))) ?? -1;
  if (moved >= 0)
    throw new InputError(`In ${id}, sentence ${moved} does not end where the table's analysis_char_end says.`);
  return trace;
}
