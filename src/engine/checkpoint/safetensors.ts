import * as v from 'valibot';
import { decodeText, parseJson, validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';
import { readBytes, type ByteSource } from './files';
import { decodeFloats } from './formats';

export interface Tensor {
  dtype: string;
  shape: number[];
  source: ByteSource;
  /** In bytes, from the start of the file. */
  offset: number;
  bytes: number;
}

// The format's own limit.
const MAX_HEADER_BYTES = 100e6;

const Header = v.objectWithRest(
  { __metadata__: v.optional(v.unknown()) },
  v.object({ dtype: v.string(), shape: v.array(wholeNumber()), data_offsets: v.tuple([wholeNumber(), wholeNumber()]) }),
);

/** The tensors that a shard's header lists. Reads no weights. */
export async function readShardHeader(source: ByteSource, fileName: string): Promise<Map<string, Tensor>> {
  const length = source.size < 8 ? 0 : Number(new BigUint64Array((await readBytes(source, 0, 8)).buffer)[0]);
  if (length === 0 || length > Math.min(MAX_HEADER_BYTES, source.size - 8)) {
    throw new InputError(`${fileName} is not a safetensors file. It may be a Git LFS pointer or a cut download.`);
  }
  const what = `The header of ${fileName}`;
  const header = validate(Header, parseJson(decodeText(await readBytes(source, 8, length)), what), what);

  const tensors = new Map<string, Tensor>();
  for (const name of Object.keys(header).filter((key) => key !== '__metadata__')) {
    const { dtype, shape, data_offsets } = header[name];
    const [start, end] = data_offsets.map((offset) => 8 + length + offset);
    if (end > source.size) {
      throw new InputError(`${fileName} is cut short: it has ${source.size} bytes, but ${name} ends at ${end}.`);
    }
    tensors.set(name, { dtype, shape, source, offset: start, bytes: end - start });
  }
  return tensors;
}

/** The bytes of one of a tensor's equal parts, such as a row or an expert. */
export function readPart({ source, offset, bytes }: Tensor, part = 0, parts = 1): Promise<Uint8Array<ArrayBuffer>> {
  const length = bytes / parts;
  return readBytes(source, offset + part * length, length);
}

export const readFloats = async (tensor: Tensor, part = 0, parts = 1): Promise<Float32Array<ArrayBuffer>> =>
  decodeFloats(await readPart(tensor, part, parts), tensor.dtype);
