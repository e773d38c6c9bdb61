import * as v from 'valibot';
import { messageOf, validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';
import { checkReasoning } from '../../limits';
import { parseGrid } from '../../tasks/doorkey/grid';
import type { DoorKeyState } from '../../tasks/doorkey/readout-prompt';
import { doorKey } from '../../tasks/doorkey/task';
import { generationPrompt } from '../../tasks/scenarios/doorkey';
import type { Trace } from '../../tasks/task';
import { withoutExtension } from '../json-file';

const ANALYSIS = '<|channel|>analysis<|message|>';
const FINAL = '<|end|><|start|>assistant<|channel|>final<|message|>';

const TrajectoryFile = v.object({
  prompt: v.fallback(v.nullish(v.object({ prompt_template: v.string() })), null),
  steps: v.pipe(v.array(v.looseObject({ step_id: v.nullish(wholeNumber()) })), v.nonEmpty()),
});

const StepFields = v.object({
  grid_state: v.array(v.string()),
  carrying_key: v.nullish(v.boolean(), false),
  output_text: v.string(),
});

/** One faulty step does not hide the others. */
export type Step = { stepId: number } & ({ trace: Trace } | { problem: string });

export interface Trajectory {
  id: string;
  steps: Step[];
}

export const exampleId = (trajectoryId: string, stepId: number): string =>
  `${trajectoryId}_step_${String(stepId).padStart(3, '0')}`;

export function splitExampleId(id: string): { trajectoryId: string; stepId: number | null } {
  const match = /^(.*)_step_(\d+)$/s.exec(id);
  return match ? { trajectoryId: match[1], stepId: Number(match[2]) } : { trajectoryId: id, stepId: null };
}

function reasoningOf(output: string): string {
  const start = output.indexOf(ANALYSIS);
  const end = output.indexOf(FINAL, start);
  if (start < 0 || end < 0) throw new InputError(`Its output_text lacks the marker ${start < 0 ? ANALYSIS : FINAL}.`);
  return output.slice(start + ANALYSIS.length, end);
}

function traceOf(step: unknown, id: string, template: string | undefined): Trace {
  const { grid_state, carrying_key, output_text } = validate(StepFields, step, 'It');
  const grid = parseGrid(grid_state, carrying_key);
  // The published prompts have a space at the end of every line, and the tokens depend on it.
  const context: DoorKeyState = {
    gridLines: grid_state.map((line) => `${line.trimEnd()} `),
    carryingKey: carrying_key,
  };
  const prompt = template
    ?.replaceAll('{{grid_state}}', context.gridLines.join('\n'))
    .replaceAll('{{carrying_key}}', carrying_key ? 'True' : 'False');
  const reasoning = reasoningOf(output_text);
  checkReasoning(reasoning, doorKey.split);
  return {
    task: doorKey.id,
    id,
    prompt: prompt ?? generationPrompt(grid),
    reasoning,
    sentences: doorKey.split(reasoning),
    context,
  };
}

export function parseTrajectory(json: unknown, fileName: string): Trajectory {
  const file = validate(TrajectoryFile, json, `The trajectory ${fileName}`);
  const id = withoutExtension(fileName);
  const steps = file.steps.map((step, index): Step => {
    const stepId = step.step_id ?? index;
    try {
      return { stepId, trace: traceOf(step, exampleId(id, stepId), file.prompt?.prompt_template) };
    } catch (error) {
      return { stepId, problem: `Step ${stepId} of ${fileName} cannot be read. ${messageOf(error)}` };
    }
  });
  return { id, steps };
}

export function stepTrace({ steps }: Trajectory, stepId: number): Trace {
  const [step, twin] = steps.filter((candidate) => candidate.stepId === stepId);
  if (!step)
    throw new InputError(`There is no step ${stepId}. The steps are ${steps.map((other) => other.stepId).join(', ')}.`);
  if (twin) throw new InputError(`More than one step has the step_id ${stepId}.`);
  if ('problem' in step) throw new InputError(step.problem);
  return step.trace;
}
