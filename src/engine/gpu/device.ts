import { messageOf } from '../../input';
import { DeviceError } from '../runner';
import { openErrorScopes, takeErrors } from './error-scopes';

// GPUBufferUsage and GPUMapMode, which Node does not have as globals.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE, INDIRECT] = [0x1, 0x4, 0x8, 0x40, 0x80, 0x100];

// A tenth of a second on a slow integrated GPU. Windows resets one that is busy for two.
export const OPERATIONS_PER_SUBMIT = 20e9;

export interface DeviceOptions {
  /** Ask for no optional feature and no limit above WebGPU's defaults. */
  minimal?: boolean;
}

export const describeAdapter = ({ info }: GPUAdapter): string =>
  info.description || [info.vendor, info.architecture, info.device].filter(Boolean).join(' ') || 'WebGPU adapter';

export const findAdapter = async (gpu: GPU | undefined): Promise<GPUAdapter | null> =>
  (await gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? null;

/** A WebGPU device on which commands take effect in the order of the calls, and every buffer is counted. */
export class Gpu {
  bytes = 0;
  peakBytes = 0;
  private encoder: GPUCommandEncoder | null = null;
  private pass: GPUComputePassEncoder | null = null;
  private operations = 0;
  private fault: Error | null = null;
  private readonly ids = new WeakMap<object, number>();
  private nextId = 0;
  private readonly bindGroups = new Map<string, GPUBindGroup>();

  private constructor(
    readonly device: GPUDevice,
    readonly description: string,
  ) {
    openErrorScopes(device);
    void device.lost.then(({ message }) => {
      this.fault ??= new DeviceError(`The GPU was lost: ${message}`, /out.?of.?(device.?)?memory/i.test(message));
    });
  }

  static async open(adapter: GPUAdapter, { minimal }: DeviceOptions = {}): Promise<Gpu> {
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const offered: GPUDeviceDescriptor = {
      requiredFeatures: adapter.features.has('subgroups') ? ['subgroups'] : [],
      requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    };
    return new Gpu(await adapter.requestDevice(minimal ? {} : offered), describeAdapter(adapter));
  }

  /** The largest buffer that a kernel can use, in bytes. */
  get bindingLimit(): number {
    return Math.min(this.device.limits.maxBufferSize, this.device.limits.maxStorageBufferBindingSize, 2 ** 31);
  }

  compile(label: string, code: string): Promise<GPUComputePipeline> {
    const module = this.device.createShaderModule({ label, code });
    return this.device.createComputePipelineAsync({ label, layout: 'auto', compute: { module } });
  }

  allocate(label: string, bytes: number, readback = false): GPUBuffer {
    const size = Math.ceil(bytes / 16) * 16;
    const usage = COPY_DST | (readback ? MAP_READ : COPY_SRC | UNIFORM | STORAGE | INDIRECT);
    const buffer = this.device.createBuffer({ label, size, usage });
    this.bytes += size;
    this.peakBytes = Math.max(this.peakBytes, this.bytes);
    return buffer;
  }

  /** Waits for the queue first: until then the driver would still hold the memory. */
  async free(buffers: GPUBuffer[]): Promise<void> {
    if (buffers.length === 0) return;
    await this.finish();
    for (const buffer of buffers) {
      this.bytes -= buffer.size;
      buffer.destroy();
    }
    this.bindGroups.clear();
  }

  write(buffer: GPUBuffer, data: ArrayBufferView<ArrayBuffer>, offset = 0): void {
    this.submit();
    this.device.queue.writeBuffer(buffer, offset, data.buffer, data.byteOffset, data.byteLength);
  }

  dispatch(pipeline: GPUComputePipeline, buffers: GPUBuffer[], groups: [x: number, y?: number], operations = 0): void {
    if (this.operations + operations > OPERATIONS_PER_SUBMIT) this.submit();
    this.operations += operations;
    this.bind(pipeline, buffers).dispatchWorkgroups(groups[0], groups[1] ?? 1);
  }

  /** Some drivers make machine code only at a pipeline's first dispatch. An empty one moves that out of the job. */
  async warm(pipeline: GPUComputePipeline, bindings: number): Promise<void> {
    const blanks = Array.from({ length: 1 + bindings }, () => this.allocate('blank', 48));
    // Indirect, because Dawn prints a warning on standard output for a count of zero.
    this.bind(pipeline, blanks.slice(1)).dispatchWorkgroupsIndirect(blanks[0], 0);
    await this.free(blanks);
  }

  copy(source: GPUBuffer, sourceOffset: number, target: GPUBuffer, targetOffset: number, bytes: number): void {
    this.endPass();
    this.encoder ??= this.device.createCommandEncoder();
    this.encoder.copyBufferToBuffer(source, sourceOffset, target, targetOffset, bytes);
  }

  /** Resolves when everything so far has run. Faults are left for `finish` and `read` to report. */
  fence(): Promise<unknown> {
    this.submit();
    return this.device.queue.onSubmittedWorkDone().catch(() => {});
  }

  async finish(): Promise<void> {
    await this.checked(this.fence());
  }

  /** Reads through a mappable buffer, in pieces of its size. */
  async read(source: GPUBuffer, offset: number, bytes: number, readback: GPUBuffer): Promise<ArrayBuffer> {
    const result = new Uint8Array(bytes);
    for (let done = 0; done < bytes; done += readback.size) {
      const length = Math.min(readback.size, bytes - done);
      this.copy(source, offset + done, readback, 0, length);
      this.submit();
      await this.checked(readback.mapAsync(MAP_READ, 0, length));
      result.set(new Uint8Array(readback.getMappedRange(0, length)), done);
      readback.unmap();
    }
    return result.buffer;
  }

  destroy(): void {
    this.device.destroy();
  }

  /** WebGPU skips a failed command and carries on, so nothing read after an error may be believed. */
  private async checked(work: Promise<unknown>): Promise<void> {
    const scopes = takeErrors(this.device).map((error) => error.catch(() => null));
    const failure = await work.then(() => null, messageOf);
    const [outOfMemory, internal, invalid] = await Promise.all(scopes);
    if (outOfMemory) this.fault = new DeviceError(`The GPU is out of memory: ${outOfMemory.message}`, true);
    if (internal ?? invalid) this.fault ??= new Error(`WebGPU refused a command: ${(internal ?? invalid)!.message}`);
    if (failure !== null) this.fault ??= new DeviceError(`The GPU stopped answering: ${failure}`);
    if (this.fault) throw this.fault;
  }

  private bind(pipeline: GPUComputePipeline, buffers: GPUBuffer[]): GPUComputePassEncoder {
    this.encoder ??= this.device.createCommandEncoder();
    this.pass ??= this.encoder.beginComputePass();
    this.pass.setPipeline(pipeline);
    this.pass.setBindGroup(0, this.bindGroup(pipeline, buffers));
    return this.pass;
  }

  private endPass(): void {
    this.pass?.end();
    this.pass = null;
  }

  private submit(): void {
    this.endPass();
    if (this.encoder) this.device.queue.submit([this.encoder.finish()]);
    this.encoder = null;
    this.operations = 0;
  }

  private bindGroup(pipeline: GPUComputePipeline, buffers: GPUBuffer[]): GPUBindGroup {
    const key = [pipeline, ...buffers].map((object) => this.idOf(object)).join();
    if (!this.bindGroups.has(key)) {
      const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
      this.bindGroups.set(key, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    }
    return this.bindGroups.get(key)!;
  }

  private idOf(object: object): number {
    if (!this.ids.has(object)) this.ids.set(object, this.nextId++);
    return this.ids.get(object)!;
  }
}
