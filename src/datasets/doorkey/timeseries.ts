// Rows of the dataset's `action_timeseries` table.
import { READOUT_TEMPERATURE } from '../../measure/readout';
import type { ChangePoints } from '../../stats/change-points';
import { softmax } from '../../stats/distributions';
import { distancesFromFirst, keyBoundaries, seriesMetrics } from '../../stats/series';
import type { ReadoutRun } from '../../store/run';
import { ACTIONS } from '../../tasks/doorkey/grid';
import { optimalActions } from '../../tasks/doorkey/planner';
import { gridOf } from '../../tasks/doorkey/task';
import { prefixAt } from '../../tasks/task';
import { codePointCount } from '../../tasks/text';
import type { TableRow } from '../csv';
import { splitExampleId } from './trajectory';

/** The columns that follow from a state's id and probabilities alone, in the published order. */
export function derivedRows(id: string, series: number[][]): TableRow[] {
  const { positions, final, settled } = seriesMetrics(series);
  const { trajectoryId, stepId } = splitExampleId(id);
  return positions.map(({ probabilities, top, step, ...metrics }, position) => {
    const byName = ACTIONS.map((action, index) => `"${action}": ${probabilities[index]}`).sort();
    return {
      action_entropy_bits: metrics.entropy,
      action_label: ACTIONS[top],
      analysis_unit: 'sentence',
      example_id: id,
      position_index: position,
      step_index: stepId,
      trajectory_id: trajectoryId,
      action_probabilities_json: `{${byName.join(', ')}}`,
      reasoning_step_idx: position,
      action_confidence: metrics.confidence,
      final_full_trace_action: ACTIONS[final],
      action_matches_final: top === final,
      action_committed: position >= settled,
      commitment_onset: position === settled,
      ...Object.fromEntries(ACTIONS.map((action, index) => [`prob_${action.toLowerCase()}`, probabilities[index]])),
      final_action: ACTIONS[final],
      prob_final_action: metrics.finalProbability,
      argmax_action: ACTIONS[top],
      computed_action_entropy_bits: metrics.entropy,
      computed_action_confidence: metrics.confidence,
      js_to_full_trace: metrics.jsToFinal,
      tv_to_full_trace: metrics.tvToFinal,
      delta_prob_final_action: step?.finalProbability,
      adjacent_js_bits: step?.js,
      adjacent_total_variation: step?.tv,
      delta_action_entropy_bits: step?.entropy,
      delta_action_confidence: step?.confidence,
      argmax_action_changed: step?.flipped ?? false,
    };
  });
}

/** Every column that follows from the probabilities: those above, `beast_timeseries`' and the three boundaries. */
export function analysisRows(id: string, series: number[][], found: Partial<ChangePoints> | null): TableRow[] {
  const distances = distancesFromFirst(series);
  const boundaries = keyBoundaries(seriesMetrics(series));
  return derivedRows(id, series).map((row, position) => ({
    ...row,
    l2_distance_from_initial_action_distribution: distances[position],
    beast_fitted_distance: found?.fit?.[position],
    posterior_change_probability: found?.probabilities?.[position],
    detected_change_point: found?.accepted?.includes(position),
    ...boundaries,
  }));
}

/** A finished run's table, without the cohort and belief columns. */
export function timeseriesRows({ trace, readouts }: ReadoutRun): TableRow[] {
  const optimal: unknown[] = optimalActions(gridOf(trace.context));
  const length = Math.max(1, codePointCount(trace.reasoning));
  const series = readouts.map((readout) => softmax(readout.logits, READOUT_TEMPERATURE));
  return derivedRows(trace.id, series).map((row, position) => {
    const { action_entropy_bits, action_label, analysis_unit, example_id, position_index, ...rest } = row;
    const end = codePointCount(prefixAt(trace, position));
    return {
      action_entropy_bits,
      action_is_optimal: optimal.includes(action_label),
      action_label,
      analysis_char_end: end,
      analysis_unit,
      example_id,
      position_index,
      reasoning_progress: end / length,
      ...rest,
    };
  });
}
