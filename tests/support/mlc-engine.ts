// Stands in for WebLLM's MLCEngine, as its source describes it. It opens a real GPU device, keeps its files in the
// browser's caches, and computes the practice model on the plain forward pass.
import { allLogits, practiceModel } from './back-ends';

/** The part of the Cache API that WebLLM and Juncture use. */
export function memoryCaches() {
  const entries = new Map();
  const open = async (name) => {
    const keyOf = (address) => `${name} ${new URL(address).href}`;
    return {
      async match(address) {
        const entry = entries.get(keyOf(address));
        return entry && new Response(entry.body, { status: entry.status });
      },
      async put(address, response) {
        entries.set(keyOf(address), { body: await response.arrayBuffer(), status: response.status });
      },
      delete: async (address) => entries.delete(keyOf(address)),
    };
  };
  return { entries, open };
}

async function fetchWithCache(name, address) {
  const cache = await caches.open(name);
  if (!(await cache.match(address))) {
    const response = await fetch(address);
    if (!response.ok) throw new TypeError("Failed to execute 'add' on 'Cache': Request failed");
    await cache.put(address, response);
  }
  return cache.match(address);
}

/**
 * What a test sets and reads. `onLoad(device)` runs once the device is open. `onForward({ ids, cached, logits, device })`
 * runs in each forward call, and may change the logits.
 */
export const mlc = { gpu: undefined, devices: [], chunks: [], onLoad: undefined, onForward: undefined };

let practice;

export class MLCEngine {
  cached = [];
  isLoaded = false;
  isBusy = false;

  constructor({ appConfig, logitProcessorRegistry }) {
    [this.record] = appConfig.model_list;
    this.processor = logitProcessorRegistry.get(this.record.model_id);
  }

  setInitProgressCallback(callback) {
    this.onProgress = callback;
  }

  async reload() {
    const { model, model_lib } = this.record;
    await fetchWithCache('webllm/config', `${model}mlc-chat-config.json`);
    await (model_lib.includes('localhost') ? fetch(model_lib) : fetchWithCache('webllm/wasm', model_lib));
    this.device = await (await mlc.gpu.requestAdapter()).requestDevice();
    mlc.devices.push(this.device);
    await mlc.onLoad?.(this.device);
    await fetchWithCache('webllm/model', `${model}tokenizer.json`);
    const { records } = await (await fetchWithCache('webllm/model', `${model}tensor-cache.json`)).json();
    this.onProgress({ progress: 0 });
    for (const { dataPath } of records) await fetchWithCache('webllm/model', model + dataPath);
    practice ??= await practiceModel();
    this.isLoaded = true;
  }

  async resetChat() {
    if (this.isBusy) throw new Error('The cache was reset during a forward pass.');
    this.cached = [];
  }

  async forwardTokensAndSample(ids) {
    const { cached, device } = this;
    this.isBusy = true;
    mlc.chunks.push(ids.length);
    this.cached = [...cached, ...ids];
    const logits = await allLogits(practice, this.cached);
    await mlc.onForward?.({ ids, cached, logits, device });
    this.processor.processLogits(logits);
    this.isBusy = false;
    return 0;
  }

  /** As in WebLLM, a load that has not finished keeps its device. */
  async unload() {
    if (this.isLoaded) this.device.destroy();
  }
}
