// From final states to logits and tokens.
import { sum } from '../../stats/distributions';
import { NonFiniteError, type Drawing, type Sampling } from '../runner';
import { THREADS } from './kernels';
import { MAX_DRAWS } from './scratch';
import { outputStrides } from './shapes';
import type { Workspace } from './workspace';

const floatBits = (...values: number[]): Uint32Array => new Uint32Array(Float32Array.from(values).buffer);

/** Fills `scratch.logits` for a range of outputs. */
export async function computeLogits(workspace: Workspace, first: number, count: number): Promise<void> {
  const { gpu, config, scratch, plan } = workspace;
  gpu.write(scratch.queries, Uint32Array.of(count));
  gpu.copy(scratch.states, first * config.hidden * 4, scratch.normed, 0, count * config.hidden * 4);
  await workspace.multiply(plan.slabs.head, scratch.normed, scratch.logits, count);
}

function penalise({ gpu, config, scratch, kernels }: Workspace, drawings: Drawing[], penalty: number): void {
  const stride = outputStrides(config).head;
  const places = new Uint32Array(sum(drawings.map(({ seen }) => seen.size)));
  let filled = 0;
  for (const [row, { seen }] of drawings.entries()) for (const token of seen) places[filled++] = row * stride + token;
  const capacity = scratch.repeats.size / 4 - 2;
  for (let first = 0; first < places.length; first += capacity) {
    const part = places.subarray(first, first + capacity);
    gpu.write(scratch.repeats, Uint32Array.of(part.length, ...floatBits(penalty)));
    gpu.write(scratch.repeats, part, 8);
    gpu.dispatch(kernels.penalise, [scratch.repeats, scratch.logits], [Math.ceil(part.length / THREADS)]);
  }
}

/** Draws from `scratch.logits`. Only the tokens are read back. */
export async function drawTokens(workspace: Workspace, drawings: Drawing[], sampling: Sampling): Promise<number[][]> {
  const { gpu, config, scratch, kernels } = workspace;
  if (sampling.repetitionPenalty !== 1) penalise(workspace, drawings, sampling.repetitionPenalty);

  const draws = drawings.flatMap(({ keys }, row) => keys.map((key) => [...key, row, 0]));
  const tokens: number[] = [];
  for (let first = 0; first < draws.length; first += MAX_DRAWS) {
    const part = draws.slice(first, first + MAX_DRAWS);
    gpu.write(scratch.draws, new Uint32Array([...floatBits(sampling.temperature, sampling.topP), ...part.flat()]));
    gpu.dispatch(kernels.draw, [scratch.draws, scratch.logits, scratch.tokens], [part.length]);
    tokens.push(...new Uint32Array(await workspace.read(scratch.tokens, part.length)));
  }
  if (tokens.includes(config.vocabulary)) throw new NonFiniteError();
  return drawings.map(({ keys }) => tokens.splice(0, keys.length));
}
