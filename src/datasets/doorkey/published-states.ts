// The dataset's four tables, joined by state.
import { InputError } from '../../input-error';
import type { ChangePoints } from '../../stats/change-points';
import { totalVariation } from '../../stats/distributions';
import { alignedPoints, seriesMetrics, type AlignedPoint } from '../../stats/series';
import type { Row, Table } from '../table';
import { groupByState, PROBABILITY_COLUMNS, statesOf } from './series-table';

export interface PublishedState {
  id: string;
  series: number[][];
  /** Each position's `analysis_char_end`, where the table has it. */
  ends: number[] | null;
  /** As published. Each part is absent if its table is. */
  changePoints: Partial<ChangePoints>;
  aligned: AlignedPoint[];
  role: string;
}

// One table may hold float32 values, and another their shortest decimals.
const SAME_PROBABILITIES = 1e-5;

const has = (table: Table, ...columns: string[]): boolean => columns.every((column) => table.columns.includes(column));

function column(rows: Row[] | undefined, name: string): number[] | undefined {
  const values = rows?.map((row) => row.optionalNumber(name));
  return values?.every((value) => value !== null) ? values : undefined;
}

/** Tables are told apart by their columns, so their names and order do not matter. */
export function joinTables(tables: Table[]): PublishedState[] {
  const rowsOf = (wanted: (table: Table) => boolean): Map<string, Row[]> | null => {
    const chosen = tables.filter(wanted);
    return chosen.length > 0 ? groupByState(chosen.flatMap((table) => table.rows)) : null;
  };
  const seriesTables = tables.filter((table) => has(table, ...PROBABILITY_COLUMNS));
  if (seriesTables.length === 0) throw new InputError(`No table has the columns ${PROBABILITY_COLUMNS.join(', ')}.`);
  const detected = rowsOf(
    (table) =>
      !seriesTables.includes(table) &&
      !has(table, 'boundary_type') &&
      table.columns.some((name) =>
        /^(mode_rank|detected_change_point|posterior_change_probability_at_position)$/.test(name),
      ),
  );
  const aligned = rowsOf((table) => has(table, 'boundary_type', 'relative_sentence_offset', 'prob_final_action'));

  const states = new Map<string, PublishedState>();
  for (const { id, rows, series } of seriesTables.flatMap(statesOf)) {
    const known = states.get(id);
    const differs = (p: number[], at: number): boolean => totalVariation(p, series[at]) > SAME_PROBABILITIES;
    if (known && (known.series.length !== series.length || known.series.some(differs))) {
      throw new InputError(`Two tables give ${id} different probabilities. Open them one at a time.`);
    }
    const marked = rows[0].text('detected_change_point')
      ? [...rows.keys()].filter((at) => /^true$/i.test(rows[at].text('detected_change_point')))
      : undefined;
    states.set(id, {
      id,
      series: known?.series ?? series,
      ends: known?.ends ?? column(rows, 'analysis_char_end') ?? null,
      role: known?.role || rows[0].text('matched_role'),
      changePoints: {
        fit: known?.changePoints.fit ?? column(rows, 'beast_fitted_distance'),
        probabilities: known?.changePoints.probabilities ?? column(rows, 'posterior_change_probability'),
        accepted: detected
          ? column(detected.get(id) ?? [], 'position_index')?.sort((a, b) => a - b)
          : (known?.changePoints.accepted ?? marked),
      },
      aligned:
        aligned?.get(id)?.map((row) => ({
          type: row.text('boundary_type'),
          offset: row.number('relative_sentence_offset'),
          position: row.number('position_index'),
          finalProbability: row.number('prob_final_action'),
        })) ?? alignedPoints(seriesMetrics(series)),
    });
  }
  return [...states.values()];
}
