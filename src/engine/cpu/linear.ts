import type { Matrix } from '../checkpoint/checkpoint';
import { decodeBf16, decodeMxfp4 } from '../checkpoint/formats';
import { readTensor, type Tensor } from '../checkpoint/safetensors';

export function dot(a: Float32Array, b: Float32Array, offset = 0): number {
  // Two sums, so that each addition need not wait for the last. Every size in a model is even.
  let [even, odd] = [0, 0];
  for (let at = 0; at < a.length; at += 2) {
    even += a[at] * b[offset + at];
    odd += a[at + 1] * b[offset + at + 1];
  }
  return even + odd;
}

/** Tensors read on first use and kept as their files have them. */
export class HostWeights {
  private readonly loaded = new Map<Tensor, Promise<Uint8Array>>();

  bytes(tensor: Tensor): Promise<Uint8Array> {
    if (!this.loaded.has(tensor)) this.loaded.set(tensor, readTensor(tensor));
    return this.loaded.get(tensor)!;
  }

  async vector(tensor: Tensor): Promise<Float32Array> {
    return decodeBf16(await this.bytes(tensor));
  }

  /** weights · input + bias for each input. Each row is decoded once for all of them. */
  async multiply(matrix: Matrix, inputs: Float32Array[], expert = 0): Promise<Float32Array[]> {
    const { rows, columns } = matrix;
    const weights = await this.bytes(matrix.weights);
    const scales = matrix.scales && (await this.bytes(matrix.scales));
    const bias = matrix.bias && decodeBf16(part(await this.bytes(matrix.bias), expert, 2 * rows));
    const outputs = inputs.map(() => new Float32Array(rows));
    const decoded = new Float32Array(columns);
    for (let row = 0; row < rows && inputs.length > 0; row++) {
      const index = expert * rows + row;
      if (scales) decodeMxfp4(part(weights, index, columns / 2), part(scales, index, columns / 32), decoded);
      else decodeBf16(part(weights, index, 2 * columns), decoded);
      for (let at = 0; at < inputs.length; at++) outputs[at][row] = dot(decoded, inputs[at]) + (bias?.[row] ?? 0);
    }
    return outputs;
  }
}

const part = (bytes: Uint8Array, index: number, length: number): Uint8Array =>
  bytes.subarray(index * length, (index + 1) * length);
