// Watches the GPU device that WebLLM opens. WebLLM shows its device to nobody, and only logs the device's errors.
import { openErrorScopes, takeErrors } from '../../engine/gpu/error-scopes';
import { DeviceError } from '../../engine/runner';

export class DeviceMonitor {
  private device: GPUDevice | undefined;
  private isDestroyed = false;
  private readonly loss = new AbortController();

  /** Aborted, with a `DeviceError`, when the device is lost or destroyed. */
  get lost(): AbortSignal {
    return this.loss.signal;
  }

  /** Takes up the device that `open` requests. WebLLM accepts no device, so `gpu` is wrapped for that long. */
  async capture(gpu: GPU, open: () => Promise<void>): Promise<void> {
    const { requestAdapter } = gpu;
    gpu.requestAdapter = async (options) => {
      const adapter = await requestAdapter.call(gpu, options);
      if (!adapter) return null;
      const { requestDevice } = adapter;
      adapter.requestDevice = async (descriptor) => this.watch(await requestDevice.call(adapter, descriptor));
      return adapter;
    };
    try {
      await open();
    } finally {
      gpu.requestAdapter = requestAdapter;
    }
    if (!this.device) throw new Error('WebLLM opened no GPU device that can be watched for errors.');
  }

  /**
   * Throws if any command since the last call failed. WebGPU skips such a command and carries on, so nothing read
   * after it may be believed. Error scopes are used, as an `uncapturederror` event can come later than the result.
   */
  async throwIfFaulty(): Promise<void> {
    const error = (await Promise.all(takeErrors(this.device!))).find((error) => error !== null);
    this.lost.throwIfAborted();
    if (error) throw new DeviceError(`WebGPU refused a command: ${error.message.split('\n')[0]}`);
  }

  /** Also destroys a device that is requested afterwards. */
  destroy(): void {
    this.isDestroyed = true;
    this.device?.destroy();
  }

  private watch(device: GPUDevice): GPUDevice {
    this.device = device;
    openErrorScopes(device);
    void device.lost.then(({ reason, message }) => {
      // WebLLM destroys its own device when it cannot create a buffer.
      const cause = reason === 'destroyed' ? 'WebLLM gave it up, as it does when memory runs out.' : message;
      this.loss.abort(new DeviceError(`The GPU was lost: ${cause}`));
    });
    if (this.isDestroyed) device.destroy();
    return device;
  }
}
