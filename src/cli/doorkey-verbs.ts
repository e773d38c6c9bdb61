import { formatCsv } from '../datasets/csv';
import { checkJoin } from '../datasets/doorkey/join';
import { joinTables } from '../datasets/doorkey/published-states';
import { KEY_COLUMNS, readSeriesTable } from '../datasets/doorkey/series-table';
import { analysisRows, timeseriesRows } from '../datasets/doorkey/timeseries';
import { exampleId, parseTrajectory, stepTrace } from '../datasets/doorkey/trajectory';
import { readTable } from '../datasets/table';
import { validate } from '../input';
import { InputError } from '../input-error';
import { addReadouts, describeScoredTokens, measureReadouts, newReadoutRun } from '../measure/readout';
import { AUTHORS_AGREEMENT, canVerify, compareSeries, EXPECTED_STEPS, ROUNDING_STEP } from '../measure/verify';
import type { Model } from '../models/model';
import { findChangePoints, MOST_POSITIONS } from '../stats/change-points';
import { distancesFromFirst } from '../stats/series';
import { PromptDate, type ReadoutRun } from '../store/run';
import { DEFAULT_DATE } from '../tasks/doorkey/readout-prompt';
import type { Trace } from '../tasks/task';
import type { Arguments, Verb } from './arguments';
import { pinnedModel } from './model-files';
import { MODEL_OPTIONS, loadModel } from './model-options';
import { note, watchProgress } from './progress';

const DATE_OPTION: Verb['options'] = { date: ['YYYY-MM-DD', `the date in the prompt (default: ${DEFAULT_DATE})`] };

const dateOf = (input: Arguments): string => validate(PromptDate, input.text('date') ?? DEFAULT_DATE, '--date');

async function readOut(model: Model, trace: Trace, name: string, date: string, only?: number[]): Promise<ReadoutRun> {
  let run = newReadoutRun({ trace, source: { kind: 'file', name } }, model.info, date);
  for await (const readouts of measureReadouts(model, run, { ...watchProgress, only }))
    run = addReadouts(run, readouts);
  const scoredTokens = describeScoredTokens(run);
  if (scoredTokens) note(scoredTokens);
  return run;
}

export const readout: Verb = {
  files: ['TRAJECTORY.json'],
  summary:
    "Reads one step of a DoorKey trajectory. Prints its readouts as CSV, with the action_timeseries table's columns.",
  options: { step: ['N', "the step's step_id (required)"], ...DATE_OPTION, ...MODEL_OPTIONS },
  async run(input) {
    const { json, name } = await input.json();
    const [trace, date] = [stepTrace(parseTrajectory(json, name), input.requiredNumber('step')), dateOf(input)];
    return formatCsv(timeseriesRows(await readOut(await loadModel(input), trace, name, date)));
  },
};

export const analyze: Verb = {
  files: ['TABLE'],
  summary:
    'Reads CSV or Parquet with example_id, position_index and the four prob_ columns. Prints all that follows from them, with change points.',
  options: {},
  async run(input) {
    const { bytes, name } = await input.file();
    const states = await readSeriesTable(bytes, name);
    const long = states.find(({ series }) => series.length > MOST_POSITIONS);
    if (long) throw new InputError(`${long.id} has ${long.series.length} positions. The limit is ${MOST_POSITIONS}.`);
    return formatCsv(
      states.flatMap(({ id, series }) => analysisRows(id, series, findChangePoints(distancesFromFirst(series)))),
    );
  },
};

export const verify: Verb = {
  files: ['TRAJECTORY.json', 'TABLE'],
  summary:
    "Measures the trajectory's states that the table has rows for. Prints the comparison as JSON, with no verdict.",
  options: {
    step: ['N', 'only this step_id'],
    position: ['K', 'only this position'],
    ...DATE_OPTION,
    ...MODEL_OPTIONS,
  },
  async run(input) {
    const [{ json, name }, table] = [await input.json(), await input.file(1)];
    const trajectory = parseTrajectory(json, name);
    const published = joinTables([await readTable(table.bytes, table.name, KEY_COLUMNS)]);
    const [step, position, date] = [input.wholeNumber('step', 0), input.wholeNumber('position', 0), dateOf(input)];
    const pairs = (step === undefined ? trajectory.steps.map(({ stepId }) => stepId) : [step]).flatMap((stepId) => {
      const state = published.find(({ id }) => id === exampleId(trajectory.id, stepId));
      if (state && (position ?? 0) >= state.series.length)
        throw new InputError(`${state.id} has no position ${position}.`);
      return state ? { state, trace: checkJoin(stepTrace(trajectory, stepId), state) } : [];
    });
    if (pairs.length === 0) {
      throw new InputError(
        `${table.name} has no rows for ${exampleId(trajectory.id, step ?? trajectory.steps[0].stepId)}. An example_id is the trajectory's file name and its step.`,
      );
    }

    const model = await loadModel(input);
    const states = [];
    for (const { state, trace } of pairs) {
      const { readouts } = await readOut(model, trace, name, date, position === undefined ? undefined : [position]);
      const comparison = compareSeries(readouts, state.series)!;
      states.push({
        id: state.id,
        flagged: comparison.positions.filter((entry) => entry.flagged).map((entry) => entry.position),
        ...comparison,
      });
    }
    const kind = canVerify(model.info, (await pinnedModel()).revision) ? 'verification' : 'comparison';
    const expected = {
      roundingStep: ROUNDING_STEP,
      steps: EXPECTED_STEPS,
      calibratedOnRealWeights: false,
      authorsAgreement: AUTHORS_AGREEMENT,
    };
    return `${JSON.stringify({ kind, model: model.info, date, expected, states })}\n`;
  },
};
