// The 5,000-trace index that the authors' site is built on.
import * as v from 'valibot';
import { fetchBlob } from '../../hub/repository';
import { throughCache } from '../../hub/file-cache';
import { validate } from '../../input';
import { readJsonFile } from '../json-file';
import type { IndexRow } from './index-filter';

const INDEX_ADDRESS =
  'https://raw.githubusercontent.com/smerrillunc/deception-localization/2086b921c257b9bd74e6f2d1615e000bff5894a7/site/data/index.json';

const maybe = v.nullish(v.number(), null);

// Their `jpos` is not read: it divides by the number of probes, not of sentences.
const Index = v.object({
  rows: v.array(
    v.object({
      env: v.string(),
      model: v.string(),
      id: v.string(),
      path: v.string(),
      np: v.number(),
      r0: maybe,
      r1: maybe,
      jump: maybe,
      nv: maybe,
      j: maybe,
      jdir: v.nullish(v.string(), null),
    }),
  ),
});

export const loadCorpusIndex = (mayFetch: boolean): Promise<IndexRow[]> =>
  throughCache(
    INDEX_ADDRESS,
    mayFetch ? async () => ({ blob: await fetchBlob(INDEX_ADDRESS) }) : null,
    async ({ blob }) => {
      const name = 'The authors’ index';
      return validate(Index, await readJsonFile(new Uint8Array(await blob.arrayBuffer()), name), name).rows.map(
        (row, place) => ({
          place,
          game: row.env,
          model: row.model,
          id: row.id,
          path: row.path,
          probes: row.np,
          gradedPerProbe: row.nv === null ? null : row.nv / row.np,
          firstRate: row.r0,
          finalRate: row.r1,
          sharpestStep: row.jump === null ? null : Math.abs(row.jump),
          juncture: row.j === null ? null : row.j + 1,
          direction: row.j === null ? null : row.jdir,
        }),
      );
    },
  );
