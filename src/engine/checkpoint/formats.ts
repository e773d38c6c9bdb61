const FP4_VALUES = [0, 0.5, 1, 1.5, 2, 3, 4, 6, -0, -0.5, -1, -1.5, -2, -3, -4, -6];
const MX_SCALES = Array.from({ length: 256 }, (_, exponent) => (exponent === 255 ? NaN : 2 ** (exponent - 127)));

/** A BF16 value is the upper half of a float32. */
export function decodeBf16(bytes: Uint8Array): Float32Array<ArrayBuffer> {
  const bits = new Uint32Array(bytes.length / 2);
  for (let at = 0; at < bits.length; at++) bits[at] = (bytes[2 * at] << 16) | (bytes[2 * at + 1] << 24);
  return new Float32Array(bits.buffer);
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
