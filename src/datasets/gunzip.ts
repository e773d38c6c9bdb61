import { Inflate, type ZStream } from 'pako';
import { InputError } from '../input-error';
import { MAX_FILE_BYTES, tooLarge } from '../limits';

export function gunzip(bytes: Uint8Array, name: string): string {
  const inflater = new Inflate({ chunkSize: 2 ** 16 });
  const decoder = new TextDecoder();
  const parts: string[] = [];
  let size = 0;
  inflater.onData = (chunk) => {
    if ((size += chunk.length) > MAX_FILE_BYTES) throw tooLarge(name);
    parts.push(decoder.decode(chunk, { stream: true }));
  };
  let stream!: ZStream;
  inflater.onStart = (started) => (stream = started);
  inflater.push(bytes, true);
  // Stray bytes after a whole stream read as the bad header of another, and hold back the last chunk.
  if (inflater.msg === 'incorrect header check') inflater.onData(stream.output.subarray(0, stream.next_out));
  else if (inflater.err) {
    throw new InputError(
      `${name} is a damaged or cut gzip file (${inflater.msg || 'it ends early'}). Download it again.`,
    );
  }
  return parts.join('');
}
