const NAP_MILLISECONDS = 0.15;
let instance: GPU | undefined;

/**
 * While Dawn waits for the GPU it polls on every turn of the event loop, which takes a whole core from the driver
 * or from a software adapter. A short sleep on each turn gives that core back.
 */
function napEveryTurn(never = new Int32Array(new SharedArrayBuffer(4))): void {
  Atomics.wait(never, 0, 0, NAP_MILLISECONDS);
  setImmediate(napEveryTurn, never).unref();
}

/** WebGPU for Node. It is loaded on first use, and kept because Dawn shuts down when it is collected. */
export async function dawn(): Promise<GPU> {
  if (!instance) {
    instance = (await import('webgpu')).create([]);
    napEveryTurn();
  }
  return instance;
}
