let instance: GPU | undefined;

/** WebGPU for Node. It is loaded on first use, and kept because Dawn shuts down when it is collected. */
export async function dawn(): Promise<GPU> {
  instance ??= (await import('webgpu')).create([]);
  return instance;
}
