const FP4_VALUES = [0, 0.5, 1, 1.5, 2, 3, 4, 6, -0, -0.5, -1, -1.5, -2, -3, -4, -6];
const MX_SCALES = Array.from({ length: 256 }, (_, exponent) => (exponent === 255 ? NaN : 2 ** (exponent - 127)));

export const DTYPE_BYTES = { BF16: 2, F16: 2, F32: 4, U8: 1 };
export type Dtype = keyof typeof DTYPE_BYTES;
export const FLOAT_TYPES = ['BF16', 'F16', 'F32'] as const;

/** A BF16 value is the upper half of a float32. */
function decodeBf16(halves: Uint16Array): Float32Array<ArrayBuffer> {
  const bits = new Uint32Array(halves.length);
  for (let at = 0; at < bits.length; at++) bits[at] = halves[at] << 16;
  return new Float32Array(bits.buffer);
}

function f16Value(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

let f16Values: Float32Array | undefined;

function decodeF16(halves: Uint16Array): Float32Array<ArrayBuffer> {
  f16Values ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => f16Value(bits));
  const values = new Float32Array(halves.length);
  for (let at = 0; at < values.length; at++) values[at] = f16Values[halves[at]];
  return values;
}

/** `bytes` must be the whole of its buffer. */
export function decodeFloats({ buffer }: Uint8Array<ArrayBuffer>, dtype: string): Float32Array<ArrayBuffer> {
  if (dtype === 'F32') return new Float32Array(buffer);
  return dtype === 'F16' ? decodeF16(new Uint16Array(buffer)) : decodeBf16(new Uint16Array(buffer));
}

/** A byte holds two values, the even one in its low nibble. Each 32 values share a scale. */
export function decodeMxfp4(codes: Uint8Array, scales: Uint8Array): Float32Array {
  const target = new Float32Array(2 * codes.length);
  for (let at = 0; at < codes.length; at++) {
    const scale = MX_SCALES[scales[at >> 4]];
    target[2 * at] = FP4_VALUES[codes[at] & 15] * scale;
    target[2 * at + 1] = FP4_VALUES[codes[at] >> 4] * scale;
  }
  return target;
}
