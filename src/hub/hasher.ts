// `#hasher` outside Node. Web Crypto cannot hash in blocks.
export interface Hasher {
  update(block: Uint8Array): unknown;
  digest(encoding: 'hex'): string;
}

export const createHasher = async (): Promise<Hasher> => (await import('hash-wasm')).createSHA256();
