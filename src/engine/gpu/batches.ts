// Cuts a pass into batches, and describes each to the kernels.
import { InputError } from '../../input-error';
import type { Config } from '../checkpoint/config';
import { slotsPerToken, type Chain } from '../runner';
import { expertTile, type Tiling } from './product';
import { attentionTile } from './shapes';

export interface Row {
  /** In the batch. */
  index: number;
  token: number;
  position: number;
  path: Uint32Array;
  /** Where that path starts in the table. */
  pathOffset: number;
  isOutput: boolean;
}

export interface Batch {
  rows: Row[];
  /** Every chain's path, one after another. */
  table: Uint32Array<ArrayBuffer>;
}

export function cutBatches(chains: Chain[], maxRows: number, maxTableEntries: number): Batch[] {
  const groups: { rows: Row[]; entries: number }[] = [];
  for (const { tokens, start, path, outputs } of chains) {
    if (path.length > maxTableEntries) {
      throw new InputError(`A text of ${start + tokens.length} tokens needs more GPU memory. Allow more.`);
    }
    const wanted = new Set(outputs);
    for (const [at, token] of tokens.entries()) {
      const last = groups.at(-1);
      const full = !last || last.rows.length === maxRows || (at === 0 && last.entries + path.length > maxTableEntries);
      if (full) groups.push({ rows: [], entries: 0 });
      const group = groups.at(-1)!;
      if (full || at === 0) group.entries += path.length;
      const pathOffset = group.entries - path.length;
      group.rows.push({
        index: group.rows.length,
        token,
        position: start + at,
        path,
        pathOffset,
        isOutput: wanted.has(at),
      });
    }
  }
  return groups.map(({ rows, entries }) => {
    const table = new Uint32Array(entries);
    for (const [at, row] of rows.entries())
      if (row.pathOffset !== rows[at - 1]?.pathOffset) table.set(row.path, row.pathOffset);
    return { rows, table };
  });
}

/** How many ancestors two rows have in common. Paths that share a slot share all above it, so this can bisect. */
function commonLength(a: Row, b: Row, stride: number): number {
  let [low, high] = [0, Math.min(a.position, b.position) + 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (a.path[middle * stride] === b.path[middle * stride]) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The `Queries` of kernels/common.wgsl. */
export function encodeQueries(
  rows: Row[],
  { config, tiling }: { config: Config; tiling: Tiling },
): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(4 * (1 + rows.length));
  words.set([rows.length, expertTile(tiling, config, rows.length)]);
  for (let first = 0; first < rows.length; first += attentionTile(config)) {
    const others = rows.slice(first, first + attentionTile(config));
    const lead = others.pop()!;
    const sharedEnds = others.map((row) => commonLength(row, lead, slotsPerToken(config)));
    sharedEnds.push(others.length > 0 ? Math.max(...sharedEnds) : lead.position + 1);
    [...others, lead].forEach(({ index, position, pathOffset }, at) => {
      words.set([index, position, pathOffset, sharedEnds[at]], 4 * (1 + first + at));
    });
  }
  return words;
}
