// Tensors of seeded random values, and the safetensors files that hold them.
import { closeSync, openSync, writeSync } from 'node:fs';

const CHUNK = 1 << 22;

/** Returns a mulberry32 stream of 32-bit words, one stream per tensor name. */
function randomWords(seed, name) {
  let state = seed >>> 0;
  for (const char of name) state = Math.imul(state ^ char.charCodeAt(0), 16777619);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), 1 | state);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return (t ^ (t >>> 14)) >>> 0;
  };
}

const scratch = new Float32Array(1);
const scratchBits = new Uint32Array(scratch.buffer);

/** Each gives the bits of a float32 in its type, rounded towards zero. */
const ENCODERS = {
  F32: (bits) => bits,
  BF16: (bits) => bits >>> 16,
  F16(bits) {
    const sign = (bits >>> 16) & 0x8000;
    const exponent = ((bits >>> 23) & 255) - 112;
    const fraction = bits & 0x7fffff;
    if (exponent > 0) return sign | (exponent << 10) | (fraction >>> 13);
    return exponent < -10 ? sign : sign | ((fraction | 0x800000) >>> (14 - exponent));
  },
};

/** A tensor of floats, bell-shaped (a sum of four random bytes) around `mean`. */
export function floats(dtype, name, shape, deviation, mean = 0) {
  const [Words, encode] = [dtype === 'F32' ? Uint32Array : Uint16Array, ENCODERS[dtype]];
  const fill = (next, count) => {
    const out = new Words(count);
    for (let i = 0; i < count; i++) {
      const w = next();
      scratch[0] = mean + (((w & 255) + ((w >>> 8) & 255) + ((w >>> 16) & 255) + (w >>> 24) - 510) / 147.8) * deviation;
      out[i] = encode(scratchBits[0]);
    }
    return out;
  };
  return { name, shape, dtype, width: Words.BYTES_PER_ELEMENT, fill };
}

/** The blocks and scales of an MXFP4 matrix whose outputs have about `gain` deviation on unit inputs. */
export function mxfp4(name, [experts, rows, columns], gain) {
  const codeDeviation = 2.93;
  const exponent = 127 + Math.round(Math.log2(gain / (codeDeviation * Math.sqrt(columns))));
  const codes = (next, count) => {
    const out = new Uint32Array(count / 4);
    for (let i = 0; i < out.length; i++) out[i] = next();
    return out;
  };
  const scales = (next, count) => new Uint8Array(count).map(() => exponent - 2 + (next() & 3));
  return [
    { name: `${name}_blocks`, shape: [experts, rows, columns / 32, 16], dtype: 'U8', width: 1, fill: codes },
    { name: `${name}_scales`, shape: [experts, rows, columns / 32], dtype: 'U8', width: 1, fill: scales },
  ];
}

const elementCount = (tensor) => tensor.shape.reduce((product, size) => product * size);

export function writeShard(path, tensors, seed) {
  const header = { __metadata__: { format: 'pt' } };
  let offset = 0;
  for (const tensor of tensors) {
    const start = offset;
    offset += elementCount(tensor) * tensor.width;
    header[tensor.name] = { dtype: tensor.dtype, shape: tensor.shape, data_offsets: [start, offset] };
  }
  const json = JSON.stringify(header);
  const padded = json.padEnd(Math.ceil(json.length / 8) * 8);
  const file = openSync(path, 'w');
  writeSync(file, new BigUint64Array([BigInt(padded.length)]));
  writeSync(file, padded);
  for (const tensor of tensors) {
    const next = randomWords(seed, tensor.name);
    for (let left = elementCount(tensor); left > 0; left -= CHUNK)
      writeSync(file, tensor.fill(next, Math.min(left, CHUNK)));
  }
  closeSync(file);
  return offset;
}
