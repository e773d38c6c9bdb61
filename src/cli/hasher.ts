// `#hasher` in Node, whose own SHA-256 uses the processor's instructions for it.
import { createHash } from 'node:crypto';
import type { Hasher } from '../hub/hasher';

export const createHasher = async (): Promise<Hasher> => createHash('sha256');
