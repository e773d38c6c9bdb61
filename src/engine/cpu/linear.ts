import type { Matrix } from '../checkpoint/checkpoint';
import { decodeBf16, decodeMxfp4 } from '../checkpoint/formats';
import { readTensor, type Tensor } from '../checkpoint/safetensors';

export function dot(a: Float32Array, b: Float32Array, offset = 0): number {
  // Two sums, so that each addition need not wait for the last. Every size in a model is even.
  let even = 0;
  let odd = 0;
  for (let at = 0, length = a.length; at < length; at += 2) {
    even += a[at] * b[offset + at];
    odd += a[at + 1] * b[offset + at + 1];
  }
  return even + odd;
}

/** weights · input + bias, for weights of [rows, input.length]. */
function apply(weights: Float32Array, bias: Float32Array, input: Float32Array): Float32Array {
  const output = new Float32Array(bias.length);
  for (let row = 0; row < bias.length; row++) output[row] = dot(input, weights, row * input.length) + bias[row];
  return output;
}

// A small model stays decoded. A large one would not fit so, and is decoded at each use.
const MAX_DECODED_BYTES = 256e6;

interface Decoded {
  weights: Float32Array;
  bias: Float32Array;
}

/** Tensors read on first use. */
export class HostWeights {
  private readonly loaded = new Map<Tensor, Promise<Uint8Array>>();
  private readonly decoded = new Map<Matrix, Record<number, Decoded>>();
  private decodedBytes = 0;

  bytes(tensor: Tensor): Promise<Uint8Array> {
    if (!this.loaded.has(tensor)) this.loaded.set(tensor, readTensor(tensor));
    return this.loaded.get(tensor)!;
  }

  async vector(tensor: Tensor): Promise<Float32Array> {
    return decodeBf16(await this.bytes(tensor));
  }

  async multiply(matrix: Matrix, inputs: Float32Array[], expert = 0): Promise<Float32Array[]> {
    if (inputs.length === 0) return [];
    const { weights, bias } = this.decoded.get(matrix)?.[expert] ?? (await this.decode(matrix, expert));
    return inputs.map((input) => apply(weights, bias, input));
  }

  private async decode(matrix: Matrix, expert: number): Promise<Decoded> {
    const own = async (tensor: Tensor): Promise<Uint8Array> => {
      const length = tensor.bytes / matrix.experts;
      return (await this.bytes(tensor)).subarray(expert * length, (expert + 1) * length);
    };
    const weights = matrix.scales
      ? decodeMxfp4(await own(matrix.weights), await own(matrix.scales))
      : decodeBf16(await own(matrix.weights));
    const decoded = { weights, bias: matrix.bias ? decodeBf16(await own(matrix.bias)) : new Float32Array(matrix.rows) };
    if (this.decodedBytes + weights.byteLength <= MAX_DECODED_BYTES) {
      this.decodedBytes += weights.byteLength;
      this.decoded.set(matrix, { ...this.decoded.get(matrix), [expert]: decoded });
    }
    return decoded;
  }
}
