import { formatCsv } from '../datasets/csv';
import { timeseriesRows } from '../datasets/doorkey/timeseries';
import { parseTrajectory, stepTrace } from '../datasets/doorkey/trajectory';
import { validate } from '../input';
import { addReadouts, measureReadouts, newReadoutRun, READOUT_TEMPERATURE } from '../measure/readout';
import { PromptDate } from '../store/run';
import { DEFAULT_DATE } from '../tasks/doorkey/readout-prompt';
import type { Verb } from './arguments';
import { ENGINE_OPTIONS, loadModel } from './model-options';
import { watchProgress } from './progress';

export const readout: Verb = {
  files: ['TRAJECTORY.json'],
  summary:
    "Reads one step of a DoorKey trajectory. Prints its readouts as CSV, with the action_timeseries table's columns.",
  options: {
    step: ['N', "the step's step_id (required)"],
    date: ['YYYY-MM-DD', `the date in the prompt (default: ${DEFAULT_DATE})`],
    ...ENGINE_OPTIONS,
  },
  async run(input) {
    const { json, name } = await input.json();
    const trace = stepTrace(parseTrajectory(json, name), input.requiredNumber('step'));
    const date = validate(PromptDate, input.text('date') ?? DEFAULT_DATE, '--date');
    const model = await loadModel(input);
    let run = newReadoutRun({ trace, source: { kind: 'file', name } }, model.info, date);
    for await (const readouts of measureReadouts(model, run, watchProgress)) run = addReadouts(run, readouts);
    return formatCsv(timeseriesRows(run, READOUT_TEMPERATURE));
  },
};
