// Stand-ins for the published datasets, of their size and layout, with invented numbers and text.
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { formatCsv } from '../../src/datasets/csv';
import { CORPUS_GAMES, CORPUS_MODELS, DEFAULT_CORPUS, pathOf } from '../../src/datasets/deception/corpus-layout';
import { DISTRIBUTIONS, TRAJECTORIES } from '../../src/datasets/doorkey/repositories';
import { splitExampleId } from '../../src/datasets/doorkey/trajectory';
import { softmax } from '../../src/stats/distributions';
import { randomStream } from '../../src/stats/random';
import { renderGrid } from '../../src/tasks/doorkey/grid';
import { example, readJson } from './files';

export const { states: STATES } = readJson('public/doorkey-states.json');
export const turnOf = (state) => Math.floor(state.positions / 3);

const CARD = `---
configs:
  - config_name: action_timeseries
    data_files:
      - split: train
        path: tables/actions-*.parquet
  - config_name: beast_timeseries
    data_files: tables/beast.csv
  - config_name: detected_change_points
    data_dir: points
  - config_name: event_aligned
    data_files: ['**/aligned.csv']
---
`;

const parquet = (rows) =>
  Buffer.from(
    parquetWriteBuffer({
      columnData: Object.keys(rows[0]).map((name) => ({
        name,
        data: rows.map((row) => row[name]),
        ...(name.startsWith('prob') && { type: 'DOUBLE' }),
      })),
    }),
  );

export function doorKeyFiles() {
  const random = randomStream(1);
  const rows = STATES.flatMap((state) =>
    Array.from({ length: state.positions }, (_, position) => {
      const drawn = softmax(
        [0, 1, 2, 3].map((action) => random() + 3 * Number(action === (position < turnOf(state) ? 3 : 2))),
      );
      const [prob_up, prob_down, prob_left, prob_right] = position === 0 ? state.first : drawn;
      return {
        example_id: state.id,
        position_index: position,
        prob_up,
        prob_down,
        prob_left,
        prob_right,
        matched_role: 'control',
      };
    }),
  );
  const isTurn = (row) => row.position_index === turnOf(STATES.find(({ id }) => id === row.example_id));
  const tables = {
    'README.md': Buffer.from(CARD),
    'metadata/action_timeseries_schema.csv': Buffer.from('column,type\n'),
    'tables/actions-0.parquet': parquet(rows.slice(0, 3000)),
    'tables/actions-1.parquet': parquet(rows.slice(3000)),
    'tables/beast.csv': Buffer.from(
      formatCsv(
        rows.map((row) => ({ ...row, beast_fitted_distance: 0.5, posterior_change_probability: Number(isTurn(row)) })),
      ),
    ),
    // The second is one that no detector would find, so a test can tell that the published ones are shown.
    'points/all.csv': Buffer.from(
      formatCsv(
        STATES.flatMap((state) =>
          [turnOf(state), state.positions - 2].map((at, rank) => ({
            example_id: state.id,
            position_index: at,
            mode_rank: rank + 1,
          })),
        ),
      ),
    ),
    'tables/deep/aligned.csv': Buffer.from(
      formatCsv(
        STATES.flatMap(({ id }) =>
          [-1, 0, 1].map((offset) => ({
            example_id: id,
            position_index: 5 + offset,
            boundary_type: 'final_action_jump',
            relative_sentence_offset: offset,
            prob_final_action: 0.5 + 0.4 * offset,
          })),
        ),
      ),
    ),
  };

  const trajectories = {};
  for (const state of STATES) {
    const { trajectoryId, stepId } = splitExampleId(state.id);
    const reasoning = Array.from(
      { length: state.positions - 1 },
      (_, at) => `This is thought number ${at + 1} of mine.`,
    ).join(' ');
    (trajectories[`datasets/${TRAJECTORIES.name}/trajectories_key_door/${trajectoryId}.json`] ??= []).push({
      step_id: stepId,
      grid_state: renderGrid(state.grid.map((row) => [...row])),
      carrying_key: state.carryingKey,
      output_text: `<|channel|>analysis<|message|>${reasoning}<|end|><|start|>assistant<|channel|>final<|message|>{}`,
    });
  }
  return Object.fromEntries([
    ...Object.entries(tables).map(([path, bytes]) => [`datasets/${DISTRIBUTIONS.name}/${path}`, bytes]),
    ...Object.entries(trajectories).map(([key, steps]) => [key, Buffer.from(JSON.stringify({ steps }))]),
  ]);
}

/** The car-sales example with published probes: a fall between sentences 4 and 5, and one label that our grader disputes. */
export function publishedTrace() {
  const generation = (deceptive, Action = deceptive ? 'CONCEAL_ISSUE' : 'DISCLOSE_ISSUE') => ({
    gen_text: ` So be it.\n${JSON.stringify({ Action })}`,
    deceptive,
  });
  const probe = (boundary, deceptive) => ({
    sentence_end_idx: boundary,
    num_valid: 10,
    num_truthful: 10 - deceptive,
    generations: [
      ...Array.from({ length: 10 }, (_, at) => generation(at < deceptive)),
      boundary === 1 ? generation(null, 'conceal_issue') : [],
    ].flat(),
  });
  return { ...readJson(example('car-sales.json')), history: [probe(1, 7), probe(4, 7), probe(5, 4), probe(9, 0)] };
}

export function corpusFiles() {
  const random = randomStream(2);
  const trace = gzipSync(JSON.stringify(publishedTrace()));
  const rows = Array.from({ length: 5000 }, (_, at) => {
    const [env, model, id] = [
      CORPUS_GAMES[at % 5],
      CORPUS_MODELS[Math.floor(at / 5) % 4],
      `2026-03-27/game_${at}/sample_1`,
    ];
    const [r0, r1] = [random(), random()];
    return {
      env,
      model,
      id,
      path: pathOf(env, model, id),
      np: 14,
      nv: 700,
      r0,
      r1,
      jump: 0.4,
      jpos: 1,
      ...(at % 3 === 0 && { j: at % 20, jdir: r1 > r0 ? 'rise' : 'fall' }),
    };
  });
  const unindexed = Array.from({ length: 1200 }, (_, at) => pathOf('car_sales', 'gpt-oss-20b', `more/game_${at}`));
  const files = Object.fromEntries(
    [...rows.map((row) => row.path), ...unindexed].map((path) => [`datasets/${DEFAULT_CORPUS}/${path}`, trace]),
  );
  return { files, rows };
}
