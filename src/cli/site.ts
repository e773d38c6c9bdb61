import { existsSync } from 'node:fs';
import { join } from 'node:path';

// The bundle lies two folders deep, like this file.
export const PACKAGE_ROOT = join(import.meta.dirname, '../..');
export const BUILT_PAGE = join(PACKAGE_ROOT, 'dist/page');

/** A file that ships with the page. An installed package has only the built copy. */
export const sitePath = (name: string): string =>
  join(existsSync(join(PACKAGE_ROOT, 'public')) ? join(PACKAGE_ROOT, 'public') : BUILT_PAGE, name);
