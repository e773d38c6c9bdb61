import type { Checkpoint } from '../checkpoint/checkpoint';
import { RowReader } from '../checkpoint/rows';
import type { Tensor } from '../checkpoint/safetensors';
import { rotaryTable } from '../rotary';
import { SLOTS_PER_TOKEN, type Chain, type Drawing, type Runner, type Sampling, type Watch } from '../runner';
import { nucleus, race } from './draw';
import { HostWeights } from './linear';
import { addScaled, attend, rmsNorm, rotate, route, swiglu, type CacheEntry } from './operations';

interface Row {
  position: number;
  path: Uint32Array;
  isOutput: boolean;
  residual: Float32Array; // [hidden]
}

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

  constructor(private readonly checkpoint: Checkpoint) {
    this.embeddings = new RowReader(checkpoint.embedding);
    this.turnsAt = rotaryTable(checkpoint.config);
    this.cache = checkpoint.layers.map(() => new Map());
  }

  async prepare(): Promise<void> {
    const { tensors, embedding } = this.checkpoint;
    for (const tensor of tensors) if (tensor !== embedding.weights) await this.weights.bytes(tensor);
  }

  async forward(chains: Chain[], { signal }: Watch): Promise<void> {
    const embedded = await this.embeddings.read(chains.flatMap((chain) => chain.tokens));
    const rows = chains
      .flatMap(({ tokens, start, path, outputs }) =>
        tokens.map((_, at) => ({ position: start + at, path, isOutput: outputs.includes(at) })),
      )
      .map((row, index) => ({ ...row, residual: embedded[index].slice() }));

    for (const layer of this.checkpoint.layers.keys()) {
      await this.attention(layer, rows);
      await this.experts(layer, rows);
    }
    this.outputs = await this.norm(
      rows.filter((row) => row.isOutput),
      this.checkpoint.finalNorm,
    );
    // Nothing above leaves the current task, so a request to stop would never be heard.
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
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

  private async norm(rows: Row[], gainTensor: Tensor): Promise<Float32Array[]> {
    const gain = await this.weights.vector(gainTensor);
    return rows.map((row) => rmsNorm(row.residual, gain, this.checkpoint.config.epsilon));
  }

  private async attention(index: number, rows: Row[]): Promise<void> {
    const { config, layers } = this.checkpoint;
    const [layer, cache, sliding] = [layers[index], this.cache[index], config.sliding[index]];
    const slotAt = (row: Row, position: number): number => row.path[position * SLOTS_PER_TOKEN + Number(sliding)];

    const normed = await this.norm(rows, layer.attentionNorm);
    const queries = await this.weights.multiply(layer.query, normed);
    const keys = await this.weights.multiply(layer.key, normed);
    const values = await this.weights.multiply(layer.value, normed);
    rows.forEach((row, at) => {
      const turns = this.turnsAt(row.position);
      rotate(queries[at], turns);
      rotate(keys[at], turns);
      cache.set(slotAt(row, row.position), { key: keys[at], value: values[at] });
    });

    const sinks = await this.weights.vector(layer.sinks);
    const attended = rows.map((row, at) => {
      const visible: CacheEntry[] = [];
      const first = sliding ? Math.max(0, row.position + 1 - config.window) : 0;
      for (let position = first; position <= row.position; position++) visible.push(cache.get(slotAt(row, position))!);
      return attend(queries[at], visible, sinks, config);
    });
    const results = await this.weights.multiply(layer.output, attended);
    rows.forEach((row, at) => addScaled(row.residual, results[at]));
  }

  private async experts(index: number, rows: Row[]): Promise<void> {
    const { config, layers } = this.checkpoint;
    const layer = layers[index];
    const normed = await this.norm(rows, layer.expertNorm);
    const shares = (await this.weights.multiply(layer.router, normed)).map((logits) =>
      route(logits, config.expertsPerToken),
    );

    for (let expert = 0; expert < config.experts; expert++) {
      const users = [...rows.keys()].filter((at) => shares[at].has(expert));
      const widened = await this.weights.multiply(
        layer.gateUp,
        users.map((at) => normed[at]),
        expert,
      );
      const activated = widened.map((values) => swiglu(values, config.swigluLimit));
      const results = await this.weights.multiply(layer.down, activated, expert);
      users.forEach((at, user) => addScaled(rows[at].residual, results[user], shares[at].get(expert)));
    }
  }
}
