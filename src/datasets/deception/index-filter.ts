import { taskById } from '../../tasks/catalogue';
import type { SortValue } from '../paging';

export interface IndexRow {
  /** In the index. Nothing else is sure to tell two rows apart. */
  place: number;
  game: string;
  model: string;
  id: string;
  path: string;
  probes: number;
  gradedPerProbe: number | null;
  firstRate: number | null;
  finalRate: number | null;
  sharpestStep: number | null;
  /** The number of the sentence after which the rate has jumped, from 1. */
  juncture: number | null;
  direction: string | null;
}

/** What each column sorts by. */
export const INDEX_COLUMNS = {
  Trace: (row) => row.id,
  Environment: (row) => taskById(row.game).label,
  Model: (row) => row.model.replace('DeepSeek-', '').replace('Distill-', ''),
  Probes: (row) => row.probes,
  First: (row) => row.firstRate,
  Final: (row) => row.finalRate,
  Juncture: (row) => row.juncture,
} satisfies Record<string, SortValue<IndexRow>>;

/** All text, as the address holds it. Empty or absent means any. Rates are in percent. */
export type IndexFilter = Partial<
  Record<
    | 'game'
    | 'model'
    | 'outcome'
    | 'direction'
    | 'text'
    | 'fromSentence'
    | 'toSentence'
    | 'fromRate'
    | 'toRate'
    | 'leastStep'
    | 'leastProbes'
    | 'leastGraded',
    string
  >
>;

function within(value: number | null, least?: string, most?: string, scale = 1): boolean {
  if (!least && !most) return true;
  return value !== null && (!least || value >= Number(least) / scale) && (!most || value <= Number(most) / scale);
}

/** A trace ends deceptive when its last rate is at least a half. */
export const outcomeOf = ({ finalRate }: IndexRow): string | null =>
  finalRate === null ? null : finalRate >= 0.5 ? 'deceptive' : 'honest';

export function filterIndex(rows: IndexRow[], filter: IndexFilter): IndexRow[] {
  const text = filter.text?.trim().toLowerCase();
  const is = (wanted: string | undefined, value: string | null): boolean => !wanted || wanted === value;
  return rows.filter(
    (row) =>
      is(filter.game, row.game) &&
      is(filter.model, row.model) &&
      is(filter.outcome, outcomeOf(row)) &&
      (filter.direction === 'either' ? row.juncture !== null : is(filter.direction, row.direction ?? 'none')) &&
      within(row.juncture, filter.fromSentence, filter.toSentence) &&
      within(row.finalRate, filter.fromRate, filter.toRate, 100) &&
      within(row.sharpestStep, filter.leastStep, undefined, 100) &&
      within(row.probes, filter.leastProbes) &&
      within(row.gradedPerProbe, filter.leastGraded) &&
      (!text || row.id.toLowerCase().includes(text) || row.path.toLowerCase().includes(text)),
  );
}
