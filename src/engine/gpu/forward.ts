import { sum } from '../../stats/distributions';
import type { Layer } from '../checkpoint/architecture';
import type { Config } from '../checkpoint/config';
import { RowReader } from '../checkpoint/rows';
import { readFloats, type Tensor } from '../checkpoint/safetensors';
import { rotaryTable } from '../rotary';
import type { Watch } from '../runner';
import { encodeQueries, type Batch, type Row } from './batches';
import { OPERATIONS_PER_SUBMIT } from './device';
import { attentionTile } from './shapes';
import type { Workspace } from './workspace';

/** A batch, with what the device needs each time that it takes the batch up. */
interface Prepared extends Batch {
  residual: GPUBuffer; // [row, hidden]
  rotary: Float32Array<ArrayBuffer>;
}

const ATTENTION_TILES_IN_A_PART = 16;

function joinRows(rows: Float32Array[]): Float32Array<ArrayBuffer> {
  const joined = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, index) => joined.set(row, index * row.length));
  return joined;
}

// A sink this low takes no share of any softmax.
const NO_SINK = -1e30;

/** The `headWeights` of kernels/rotate.wgsl. */
async function readHeadWeights(
  { sinks, queryNorm, keyNorm }: Layer,
  { heads, headSize }: Config,
): Promise<Float32Array<ArrayBuffer>> {
  const values = new Float32Array(heads + 2 * headSize).fill(NO_SINK, 0, heads);
  if (sinks) values.set(await readFloats(sinks));
  if (queryNorm) values.set(await readFloats(queryNorm), heads);
  if (keyNorm) values.set(await readFloats(keyNorm), heads + headSize);
  return values;
}

/** The forward pass over batches of tree nodes. Scoring, prefill and decoding all run it. */
export class ForwardPass {
  private readonly embeddings: RowReader;
  private readonly turnsAt: (position: number) => Float32Array;
  /** The norms' gains, in float32. */
  private readonly gains = new Map<Tensor, GPUBuffer>();
  private readonly headWeights: GPUBuffer[] = []; // [layer]
  /** The batch that the scratch buffers describe. */
  private current: Prepared | null = null;

  constructor(private readonly workspace: Workspace) {
    this.embeddings = new RowReader(workspace.checkpoint.embedding);
    this.turnsAt = rotaryTable(workspace.config);
  }

  async loadVectors(): Promise<void> {
    const { gpu, config, checkpoint } = this.workspace;
    const upload = (values: Float32Array<ArrayBuffer>): GPUBuffer => {
      const buffer = gpu.allocate('vector', values.byteLength);
      gpu.write(buffer, values);
      return buffer;
    };
    const gains = checkpoint.layers.flatMap((layer) => [layer.attentionNorm, layer.feedForwardNorm]);
    for (const gain of [...gains, checkpoint.finalNorm]) this.gains.set(gain, upload(await readFloats(gain)));
    for (const layer of checkpoint.layers) this.headWeights.push(upload(await readHeadWeights(layer, config)));
  }

  /**
   * Takes all the batches through each layer in turn, so that streamed weights are read once.
   * The outputs' final states go to `scratch.states`, after the `firstOutput` already there.
   */
  async run(
    batches: Batch[],
    residuals: GPUBuffer[],
    firstOutput: number,
    { signal, onProgress }: Watch,
  ): Promise<void> {
    const { gpu, config, scratch, checkpoint, plan } = this.workspace;
    const prepared = await Promise.all(batches.map((batch, index) => this.prepare(batch, residuals[index])));
    const isDecoding = sum(batches.map((batch) => batch.rows.length)) <= plan.limits.lanes;
    const stateBytes = 4 * config.hidden;
    let outputs = firstOutput;
    let layerBefore: Promise<unknown> | undefined;

    for (const layer of checkpoint.layers.keys()) {
      signal?.throwIfAborted();
      const isLast = layer === checkpoint.layers.length - 1;
      for (const batch of prepared) {
        if (this.current !== batch) this.takeUp(batch, layer);
        await this.storeKeys(layer, batch.rows.length);
        // Past the last layer's keys and values, nothing reads a token that is not an output.
        const queries = isLast ? batch.rows.filter((row) => row.isOutput) : batch.rows;
        if (queries.length === 0) continue;
        if (queries.length < batch.rows.length) gpu.write(scratch.queries, encodeQueries(queries, this.workspace));
        await this.attend(layer, queries, batch.residual);
        await this.feedForward(layer, queries.length, batch.residual);
        if (!isLast) continue;
        gpu.copy(scratch.normed, 0, scratch.states, outputs * stateBytes, queries.length * stateBytes);
        outputs += queries.length;
      }
      if (isDecoding) continue;
      // One layer ahead keeps the GPU busy, and still lets a long pass report progress and stop.
      const layerDone = gpu.fence();
      await layerBefore;
      layerBefore = layerDone;
      onProgress?.(layer / checkpoint.layers.length);
    }
  }

  private async prepare(batch: Batch, residual: GPUBuffer): Promise<Prepared> {
    this.workspace.gpu.write(residual, joinRows(await this.embeddings.read(batch.rows.map((row) => row.token))));
    return { ...batch, residual, rotary: joinRows(batch.rows.map((row) => this.turnsAt(row.position))) };
  }

  private takeUp(batch: Prepared, layer: number): void {
    const { gpu, scratch, kernels, checkpoint } = this.workspace;
    gpu.write(scratch.queries, encodeQueries(batch.rows, this.workspace));
    gpu.write(scratch.table, batch.table);
    gpu.write(scratch.rotary, batch.rotary);
    this.addNorm(
      kernels.norm,
      batch.residual,
      checkpoint.layers[layer].attentionNorm,
      scratch.midway,
      batch.rows.length,
    );
    this.current = batch;
  }

  private addNorm(
    kernel: GPUComputePipeline,
    residual: GPUBuffer,
    gain: Tensor,
    updated: GPUBuffer,
    tokens: number,
  ): void {
    const { queries, terms, shares, normed } = this.workspace.scratch;
    this.workspace.gpu.dispatch(
      kernel,
      [queries, residual, terms, shares, this.gains.get(gain)!, updated, normed],
      [tokens],
    );
  }

  /** The bindings that storing and attention share. */
  private attentionInputs(layer: number, firstTile = 0): GPUBuffer[] {
    const { config, scratch, cache } = this.workspace;
    const kind = this.workspace.uniform(Number(config.sliding[layer]), this.windowOf(layer), firstTile);
    const { queries, table, projected, rotary } = scratch;
    return [kind, queries, table, projected, rotary, this.headWeights[layer], ...cache.of(layer)];
  }

  private windowOf(layer: number): number {
    const { sliding, window, maxPositions } = this.workspace.config;
    return sliding[layer] ? window : maxPositions;
  }

  private async storeKeys(layer: number, tokens: number): Promise<void> {
    const { gpu, scratch, kernels, plan } = this.workspace;
    await this.workspace.multiply(plan.slabs.layers[layer].projections, scratch.normed, scratch.projected, tokens);
    gpu.dispatch(kernels.store, this.attentionInputs(layer), [tokens]);
  }

  private async attend(layer: number, queries: Row[], residual: GPUBuffer): Promise<void> {
    const { gpu, config, scratch, kernels, plan, checkpoint } = this.workspace;
    const { feedForwardNorm } = checkpoint.layers[layer];
    const visibleKeys = sum(queries.map((row) => Math.min(row.position + 1, this.windowOf(layer))));
    const [tiles, operations] = [
      Math.ceil(queries.length / attentionTile(config)),
      4 * visibleKeys * config.heads * config.headSize,
    ];
    const step = operations <= OPERATIONS_PER_SUBMIT ? tiles : ATTENTION_TILES_IN_A_PART;
    for (let first = 0; first < tiles; first += step) {
      const buffers = [...this.attentionInputs(layer, first), scratch.attended];
      gpu.dispatch(
        kernels.attention,
        buffers,
        [Math.min(step, tiles - first), config.kvHeads],
        (operations * step) / tiles,
      );
    }
    await this.workspace.multiply(plan.slabs.layers[layer].output, scratch.attended, scratch.terms, queries.length);
    this.addNorm(kernels.addAttention, residual, feedForwardNorm, scratch.midway, queries.length);
  }

  /** Picks each token's experts. Gives the set of them, if that saves streaming the others. */
  private async route(layer: number, tokens: number): Promise<Set<number> | undefined> {
    const { gpu, config, scratch, kernels, plan, weights } = this.workspace;
    const { router, down } = plan.slabs.layers[layer];
    await this.workspace.multiply(router, scratch.normed, scratch.routerLogits, tokens);
    gpu.dispatch(
      kernels.route!,
      [scratch.queries, scratch.routerLogits, scratch.choices, scratch.shares, scratch.work],
      [1],
    );
    if (!plan.asksForExperts(tokens) || down.every((slab) => weights.isResident(slab))) return undefined;
    return new Set(new Uint32Array(await this.workspace.read(scratch.choices, tokens * config.expertsPerToken)));
  }

  private async feedForward(layer: number, tokens: number, residual: GPUBuffer): Promise<void> {
    const { scratch, kernels, plan, checkpoint } = this.workspace;
    const { gateUp, down } = plan.slabs.layers[layer];
    const chosen = checkpoint.layers[layer].router && (await this.route(layer, tokens));
    await this.workspace.multiply(gateUp, scratch.normed, scratch.activated, tokens, chosen);
    await this.workspace.multiply(down, scratch.activated, scratch.terms, tokens, chosen);
    const nextNorm = checkpoint.layers.at(layer + 1)?.attentionNorm ?? checkpoint.finalNorm;
    this.addNorm(kernels.addFeedForward, scratch.midway, nextNorm, residual, tokens);
  }
}
