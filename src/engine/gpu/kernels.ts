import type { Matrix } from '../checkpoint/architecture';
import type { Checkpoint } from '../checkpoint/checkpoint';
import addNorm from '../kernels/add-norm.wgsl?raw';
import attention from '../kernels/attention.wgsl?raw';
import common from '../kernels/common.wgsl?raw';
import draw from '../kernels/draw.wgsl?raw';
import interleave from '../kernels/interleave.wgsl?raw';
import matmul from '../kernels/matmul.wgsl?raw';
import penalise from '../kernels/penalise.wgsl?raw';
import reduceShared from '../kernels/reduce-shared.wgsl?raw';
import reduceSubgroups from '../kernels/reduce-subgroups.wgsl?raw';
import rotate from '../kernels/rotate.wgsl?raw';
import route from '../kernels/route.wgsl?raw';
import store from '../kernels/store.wgsl?raw';
import { slotsPerToken } from '../runner';
import type { Gpu } from './device';
import { maxExpertTiles, productConstants, tilesOf, type Tiling } from './product';
import { attendedStride, attentionTile, headQuads, outputStrides } from './shapes';
import type { Product } from './slabs';
import { specialise, type Constants } from './specialise';

export const THREADS = 64;

type Step = 'interleave' | 'store' | 'attention' | 'norm' | 'addAttention' | 'addFeedForward' | 'penalise' | 'draw';
/** A product has a kernel for each tile size. A dense model has none for routing. */
export type Kernels = Record<Step, GPUComputePipeline> &
  Record<Product, Record<number, GPUComputePipeline>> & { route?: GPUComputePipeline };

async function awaitValues<Key extends PropertyKey, Value>(
  promises: Record<Key, Promise<Value>>,
): Promise<Record<Key, Value>> {
  const entries = Object.entries<Promise<Value>>(promises).map(async ([key, promise]) => [key, await promise]);
  return Object.fromEntries(await Promise.all(entries));
}

/** Compiles every kernel for this model, so that no pipeline is made while a job runs. */
export async function compileKernels(
  gpu: Gpu,
  { config, layers, head }: Checkpoint,
  rows: number,
  tiling: Tiling,
): Promise<Kernels> {
  const compiled = new Map<string, Promise<GPUComputePipeline>>();
  function compile(label: string, sources: string[], constants: Constants = {}): Promise<GPUComputePipeline> {
    const code = specialise(sources.join('\n'), { THREADS, ...constants });
    if (!compiled.has(code)) compiled.set(code, gpu.compile(label, code));
    return compiled.get(code)!;
  }

  const [layer] = layers;
  const strides = outputStrides(config);
  const reduce = gpu.device.features.has('subgroups') ? reduceSubgroups : reduceShared;
  const heads = {
    HEADS: config.heads,
    KV_HEADS: config.kvHeads,
    HEAD_SIZE: config.headSize,
    HEAD_QUADS: headQuads(config),
    PROJECTED_STRIDE: strides.projections,
    SLOTS_PER_TOKEN: slotsPerToken(config),
    HEAD_NORM: Boolean(layer.queryNorm),
    EPSILON: { float: config.epsilon },
  };
  const norm = (terms: number, afterFeedForward: boolean): Promise<GPUComputePipeline> =>
    compile('add-norm', [reduce, common, addNorm], {
      HIDDEN: config.hidden,
      EPSILON: { float: config.epsilon },
      TERMS: terms,
      TERM_STRIDE: strides.down,
      AFTER_FEED_FORWARD: afterFeedForward,
      WEIGHTED: afterFeedForward && layer.down.routed,
    });
  function product(label: string, matrix: Matrix, swiglu = false): Promise<Record<number, GPUComputePipeline>> {
    const variants = tilesOf(tiling, matrix).map((tile) => {
      const constants = productConstants(config, matrix, tile, tiling.threads, swiglu);
      return [tile, compile(label, [matmul], constants)] as const;
    });
    return awaitValues(Object.fromEntries(variants));
  }

  const products = awaitValues({
    projections: product('dense product', layer.query),
    output: product('dense product', layer.output),
    router: layer.router ? product('dense product', layer.router) : Promise.resolve({}),
    head: product('dense product', head),
    gateUp: product('gate and up product', layer.gateUp[0], true),
    down: product('down product', layer.down),
  });
  const steps = awaitValues({
    interleave: compile('interleave', [interleave]),
    store: compile('store', [common, rotate, store], heads),
    attention: compile('attention', [common, rotate, attention], {
      ...heads,
      TOKENS: attentionTile(config),
      KEYS: Math.ceil(256 / headQuads(config)),
      OUTPUT_STRIDE: attendedStride(config),
      SCORE_SCALE: { float: config.headSize ** -0.5 },
    }),
    norm: norm(0, false),
    addAttention: norm(1, false),
    addFeedForward: norm(config.expertsPerToken, true),
    penalise: compile('penalise', [penalise]),
    draw: compile('draw', [reduce, common, draw], {
      THREADS: config.vocabulary > 16384 ? 256 : THREADS,
      VOCABULARY: config.vocabulary,
      LOGIT_STRIDE: strides.head,
    }),
  });
  const routing = layer.router
    ? awaitValues({
        route: compile('route', [common, route], {
          EXPERTS: config.experts,
          CHOSEN: config.expertsPerToken,
          LOGIT_STRIDE: strides.router,
          MAX_TILES: maxExpertTiles(config, rows),
        }),
      })
    : {};
  const kernels = Object.assign(...(await Promise.all([products, steps, routing])));
  for (const [code, pipeline] of compiled) await gpu.warm(await pipeline, code.split('@binding').length - 1);
  return kernels;
}
