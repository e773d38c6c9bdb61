// GPU time by kernel, and the adapter's own ceilings to hold it against.
import { Gpu } from '../../src/engine/gpu/device';

const QUERIES = 4096;

/** A `GPU` whose devices have timestamps. */
export const withTimestamps = (gpu) => ({
  async requestAdapter(options) {
    const adapter = await gpu.requestAdapter(options);
    if (!adapter) return null;
    const requestDevice = adapter.requestDevice.bind(adapter);
    adapter.requestDevice = (wanted) =>
      requestDevice({ ...wanted, requiredFeatures: [...(wanted.requiredFeatures ?? []), 'timestamp-query'] });
    return adapter;
  },
});

/** Gives each dispatch of `work` a pass of its own, with timestamps. */
export async function profile({ gpu, scratch }, work) {
  const querySet = gpu.device.createQuerySet({ type: 'timestamp', count: QUERIES });
  const dispatches = [];
  gpu.dispatch = (pipeline, buffers, groups, operations = 0) => {
    if (2 * dispatches.length === QUERIES)
      return Gpu.prototype.dispatch.call(gpu, pipeline, buffers, groups, operations);
    gpu.submit();
    gpu.encoder = gpu.device.createCommandEncoder();
    const at = 2 * dispatches.length;
    gpu.pass = gpu.encoder.beginComputePass({
      timestampWrites: { querySet, beginningOfPassWriteIndex: at, endOfPassWriteIndex: at + 1 },
    });
    gpu.bind(pipeline, buffers).dispatchWorkgroups(...groups);
    gpu.submit();
    dispatches.push({
      kernel: pipeline.label,
      operations,
      bytes: /product/.test(pipeline.label) ? buffers[1].size : 0,
    });
  };
  await work();
  delete gpu.dispatch;

  const resolved = gpu.device.createBuffer({ size: 8 * QUERIES, usage: 0x200 | 0x4 });
  (gpu.encoder ??= gpu.device.createCommandEncoder()).resolveQuerySet(querySet, 0, 2 * dispatches.length, resolved, 0);
  const stamps = new BigUint64Array(await gpu.read(resolved, 0, 16 * dispatches.length, scratch.readback));
  const kernels = new Map();
  dispatches.forEach(({ kernel, operations, bytes }, index) => {
    const [seconds, total] = [
      Number(stamps[2 * index + 1] - stamps[2 * index]) / 1e9,
      kernels.get(kernel) ?? { seconds: 0, operations: 0, bytes: 0 },
    ];
    kernels.set(kernel, {
      seconds: total.seconds + seconds,
      operations: total.operations + operations,
      bytes: total.bytes + bytes,
    });
  });
  return [...kernels].map(([kernel, total]) => ({ kernel, ...total })).sort((a, b) => b.seconds - a.seconds);
}

const CEILING = (body) => `
@group(0) @binding(0) var<storage, read_write> data: array<vec4f>;
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) { ${body} }`;

/** Operations a second of independent multiply-adds, and bytes a second of a coalesced read. */
export async function ceilings(gpu) {
  const data = gpu.allocate('ceiling', 2 ** 27);
  async function seconds(body, groups) {
    const pipeline = await gpu.device.createComputePipelineAsync({
      layout: 'auto',
      compute: { module: gpu.device.createShaderModule({ code: CEILING(body) }) },
    });
    for (let repeats = 1, warm = false; ; repeats *= 2, warm = true) {
      const started = performance.now();
      for (let count = 0; count < repeats; count++) gpu.dispatch(pipeline, [data], [groups]);
      await gpu.finish();
      if (warm && performance.now() - started > 300) return (performance.now() - started) / 1000 / repeats;
    }
  }
  const multiplyAdds = 'a = fma(a, x, x); b = fma(b, x, x); c = fma(c, x, x);'.repeat(16);
  const computing = await seconds(
    `let x = data[id.x]; var a = x; var b = x + 1; var c = x + 2; for (var i = 0; i < 16; i++) { ${multiplyAdds} } data[id.x] = a + b + c;`,
    2048,
  );
  const reading = await seconds(
    'var a = vec4f(0); for (var i = 0u; i < 32; i++) { a += data[(id.x / 256 * 32 + i) * 256 + id.x % 256]; } if (a.x == 1) { data[id.x] = a; }',
    1024,
  );
  await gpu.free([data]);
  return { operations: (2048 * 256 * 16 * 48 * 8) / computing, bytes: 2 ** 27 / reading };
}
