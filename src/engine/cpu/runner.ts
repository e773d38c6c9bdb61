import type { Layer, Matrix } from '../checkpoint/architecture';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { RowReader } from '../checkpoint/rows';
import type { Tensor } from '../checkpoint/safetensors';
import { rotaryTable } from '../rotary';
import { slotsPerToken, type Chain, type Drawing, type Runner, type Sampling, type Watch } from '../runner';
import { nucleus, race } from './draw';
import { HostWeights } from './linear';
import {
  addScaled,
  attend,
  clampedSwiglu,
  normaliseHeads,
  rmsNorm,
  rotate,
  route,
  swiglu,
  type CacheEntry,
} from './operations';

interface Row {
  position: number;
  path: Uint32Array;
  isOutput: boolean;
  residual: Float32Array; // [hidden]
}

const MILLISECONDS_BETWEEN_YIELDS = 50;

/** The slow, obvious forward pass. The kernels are tested against it, and it runs small models where there is no GPU. */
export class CpuRunner implements Runner {
  readonly device = 'cpu';
  readonly limits = { slots: 2 ** 20, rows: 256, outputs: 256, lanes: 64 };
  readonly peakGpuBytes = 0;
  private readonly weights = new HostWeights();
  private readonly embeddings: RowReader;
  private readonly turnsAt: (position: number) => Float32Array;
  private readonly cache: Map<number, CacheEntry>[]; // [layer][slot]
  private outputs: Float32Array[] = [];
  private lastYield = 0;

  constructor(private readonly checkpoint: Checkpoint) {
    this.embeddings = new RowReader(checkpoint.embedding);
    this.turnsAt = rotaryTable(checkpoint.config);
    this.cache = checkpoint.layers.map(() => new Map());
  }

  /** Weights are read as they are used. */
  async prepare(): Promise<void> {}

  async forward(chains: Chain[], { signal, onProgress }: Watch): Promise<void> {
    const embedded = await this.embeddings.read(chains.flatMap((chain) => chain.tokens));
    const rows = chains
      .flatMap(({ tokens, start, path, outputs }) =>
        tokens.map((_, at) => ({ position: start + at, path, isOutput: outputs.includes(at) })),
      )
      .map((row, index) => ({ ...row, residual: embedded[index].slice() }));

    const { layers } = this.checkpoint;
    for (const [index, layer] of layers.entries()) {
      await this.attention(index, rows);
      if (layer.router) await this.mixtureOfExperts(layer, layer.router, rows);
      else await this.feedForward(layer, rows);
      await this.yieldToEvents();
      signal?.throwIfAborted();
      onProgress?.((index + 1) / layers.length);
    }
    this.outputs = await this.norm(
      rows.filter((row) => row.isOutput),
      this.checkpoint.finalNorm,
    );
  }

  async states(): Promise<Float32Array[]> {
    return this.outputs;
  }

  logits(first: number, count: number): Promise<Float32Array[]> {
    return this.weights.multiply(this.checkpoint.head, this.outputs.slice(first, first + count));
  }

  async draw(drawings: Drawing[], sampling: Sampling): Promise<number[][]> {
    const logits = await this.logits(0, drawings.length);
    return drawings.map(({ seen, keys }, output) => {
      const entrants = nucleus(logits[output], seen, sampling);
      return keys.map((key) => race(entrants, key));
    });
  }

  dispose(): void {
    for (const entries of this.cache) entries.clear();
  }

  /** The arithmetic never leaves the current task, so a request to stop would otherwise go unheard. */
  private async yieldToEvents(): Promise<void> {
    if (performance.now() - this.lastYield < MILLISECONDS_BETWEEN_YIELDS) return;
    await new Promise((resolve) => setTimeout(resolve));
    this.lastYield = performance.now();
  }

  private async norm(rows: Row[], gainTensor: Tensor): Promise<Float32Array[]> {
    const gain = await this.weights.vector(gainTensor);
    return rows.map((row) => rmsNorm(row.residual, gain, this.checkpoint.config.epsilon));
  }

  private async attention(index: number, rows: Row[]): Promise<void> {
    const { config, layers } = this.checkpoint;
    const [layer, cache, sliding] = [layers[index], this.cache[index], config.sliding[index]];
    const stride = slotsPerToken(config);
    const slotAt = (row: Row, position: number): number => row.path[position * stride + Number(sliding)];

    const normed = await this.norm(rows, layer.attentionNorm);
    const queries = await this.weights.multiply(layer.query, normed);
    const keys = await this.weights.multiply(layer.key, normed);
    const values = await this.weights.multiply(layer.value, normed);
    const queryGain = layer.queryNorm && (await this.weights.vector(layer.queryNorm));
    const keyGain = layer.keyNorm && (await this.weights.vector(layer.keyNorm));
    rows.forEach((row, at) => {
      if (queryGain) normaliseHeads(queries[at], queryGain, config.epsilon);
      if (keyGain) normaliseHeads(keys[at], keyGain, config.epsilon);
      const turns = this.turnsAt(row.position);
      rotate(queries[at], turns);
      rotate(keys[at], turns);
      cache.set(slotAt(row, row.position), { key: keys[at], value: values[at] });
    });

    const sinks = layer.sinks && (await this.weights.vector(layer.sinks));
    const attended = rows.map((row, at) => {
      const visible: CacheEntry[] = [];
      const first = sliding ? Math.max(0, row.position + 1 - config.window) : 0;
      for (let position = first; position <= row.position; position++) visible.push(cache.get(slotAt(row, position))!);
      return attend(queries[at], visible, sinks, config);
    });
    const results = await this.weights.multiply(layer.output, attended);
    rows.forEach((row, at) => addScaled(row.residual, results[at]));
  }

  private async feedForward({ feedForwardNorm, gateUp: [gate, up], down }: Layer, rows: Row[]): Promise<void> {
    const normed = await this.norm(rows, feedForwardNorm);
    const gates = await this.weights.multiply(gate, normed);
    const linear = await this.weights.multiply(up, normed);
    const activated = gates.map((values, at) => swiglu(values, linear[at]));
    const results = await this.weights.multiply(down, activated);
    rows.forEach((row, at) => addScaled(row.residual, results[at]));
  }

  private async mixtureOfExperts(layer: Layer, router: Matrix, rows: Row[]): Promise<void> {
    const { config } = this.checkpoint;
    const normed = await this.norm(rows, layer.feedForwardNorm);
    const shares = (await this.weights.multiply(router, normed)).map((logits) => route(logits, config.expertsPerToken));

    for (let expert = 0; expert < config.experts; expert++) {
      const users = [...rows.keys()].filter((at) => shares[at].has(expert));
      const widened = await this.weights.multiply(
        layer.gateUp[0],
        users.map((at) => normed[at]),
        expert,
      );
      const activated = widened.map((values) => clampedSwiglu(values, config.swigluLimit!));
      const results = await this.weights.multiply(layer.down, activated, expert);
      users.forEach((at, user) => addScaled(rows[at].residual, results[user], shares[at].get(expert)));
    }
  }
}
