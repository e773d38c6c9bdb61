import { csvParse } from 'd3-dsv';
import { expect, test } from 'vitest';
import { formatCsv } from '../../src/datasets/csv';
import { configurationFiles } from '../../src/datasets/dataset-card';
import { readSeriesTable } from '../../src/datasets/doorkey/series-table';
import { output } from '../support/cli';
import { hasPublished, published, readJson, scratchFile } from '../support/files';

const HEADER = 'example_id,position_index,prob_up,prob_down,prob_left,prob_right';
const ROWS = ['a,0,0.25,0.25,0.25,0.25', 'a,1,0.7,0.1,0.2,1e-05', 'b,0,1,0,0,0'];
const read = async (text) =>
  (await readSeriesTable(new TextEncoder().encode(text), 't.csv')).map(({ id, series }) => ({ id, series }));

test('a table saved from a spreadsheet reads as the clean one does', async () => {
  const european = ROWS.toReversed().map((row) => row.replaceAll(',', ';').replaceAll('.', ','));
  const saved = [
    '\uFEFFMy readouts;;;;;',
    '',
    HEADER.toUpperCase().replaceAll(',', ';'),
    european[0],
    ';;;;;',
    ...european.slice(1),
    '',
  ].join('\r\n');
  expect(await read(saved)).toEqual(await read([HEADER, ...ROWS].join('\n')));
});

test.each([
  ['line 3: a has position 2, but position 1 is missing', [ROWS[0], 'a,2,1,0,0,0']],
  ['line 3: a has position 0 twice', [ROWS[0], ROWS[0]]],
  ['line 4: the four probabilities sum to 0.99', [ROWS[0], '', 'a,1,0.99,0,0,0']],
  ['line 2: prob_up is "high"', ['a,0,high,0,0,0']],
  ['line 2: a probability is negative', ['a,0,1.5,-0.5,0,0']],
  ['line 2 has 7 cells', ['a,0,0,5,0.5,0,0']],
  ['no rows', []],
])('a faulty table is refused: %s', async (message, rows) => {
  await expect(read([HEADER, ...rows].join('\n'))).rejects.toThrow(message);
});

test('text that a spreadsheet would run is written as text, and numbers stay numbers', () => {
  expect(formatCsv([{ a: '=1+1', b: -1, c: ' @x', d: true }])).toBe("a,b,c,d\n'=1+1,-1,' @x,True\n");
});

test('a card without configurations falls back on file names, and Parquet goes before CSV', async () => {
  const paths = ['data/event_aligned.csv', 'data/event_aligned/0.parquet', 'README.md'];
  expect(await configurationFiles('# No header', paths, 'event_aligned')).toEqual([paths[1]]);
});

test('under seven positions the change-point columns are empty', async () => {
  const [row] = csvParse(await output(['analyze', scratchFile('t.csv', [HEADER, ...ROWS].join('\n'))]));
  expect(row).toMatchObject({
    l2_distance_from_initial_action_distribution: '0',
    beast_fitted_distance: '',
    detected_change_point: '',
  });
});

test.skipIf(!hasPublished).each(['csv', 'parquet'])(
  'the real series gives its published metrics, boundaries and change points from %s',
  async (format) => {
    const rows = csvParse(await output(['analyze', published(`doorkey/data/action_timeseries.${format}`)]));
    const { positions, recomputed_boundaries } = readJson(published('doorkey/data/series-keepdoor_13_step_001.json'));
    for (const [at, { recomputed, published_metrics }] of positions.entries()) {
      const expected = Object.entries({ ...recomputed, ...published_metrics }).filter(
        ([column, value]) => column in rows[at] && typeof value === 'number',
      );
      expect(expected.length).toBeGreaterThanOrEqual(4);
      for (const [column, value] of expected) expect(Math.abs(Number(rows[at][column]) - value)).toBeLessThan(1e-12);
    }
    for (const [type, boundary] of Object.entries(recomputed_boundaries)) expect(rows[0][type]).toBe(String(boundary));
    expect(rows.filter((row) => row.detected_change_point === 'True').map((row) => row.position_index)).toEqual([
      '6',
      '18',
    ]);
  },
);
