async function hexDigest(algorithm: string, bytes: BufferSource): Promise<string> {
  const digest = await crypto.subtle.digest(algorithm, bytes);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export const sha256 = (data: string | Uint8Array<ArrayBuffer>): Promise<string> =>
  hexDigest('SHA-256', typeof data === 'string' ? new TextEncoder().encode(data) : data);

/** The name that Git gives a file's content. */
export const gitBlobSha1 = async (bytes: Uint8Array<ArrayBuffer>): Promise<string> =>
  hexDigest('SHA-1', await new Blob([`blob ${bytes.length}\0`, bytes]).arrayBuffer());
