import { describe, expect, test } from 'vitest';
import { parseGrid, renderGrid } from '../../src/tasks/doorkey/grid';
import { optimalActions } from '../../src/tasks/doorkey/planner';
import { segment } from '../../src/tasks/doorkey/segmenter';
import { doorKey } from '../../src/tasks/doorkey/task';
import { hasPublished, published, readJson } from '../support/files';

const lines = (...rows) => renderGrid(rows.map((row) => [...row]));

test('the key is fetched before the door, and a carried key opens it from beside', () => {
  expect(optimalActions(parseGrid(lines('K_A_DG'), false))).toEqual(['LEFT']);
  expect(optimalActions(parseGrid(lines('__A_DG'), true))).toEqual(['RIGHT']);
  expect(optimalActions(parseGrid(lines('__A_DG'), false))).toEqual([]);
  expect(optimalActions(parseGrid(lines('A_', '_G'), false))).toEqual(['DOWN', 'RIGHT']);
});

test('a faulty grid is refused by name', () => {
  expect(() => parseGrid(lines('A_X'), false)).toThrow('unknown symbol "X"');
  expect(() => parseGrid(lines('__G'), false)).toThrow('one agent');
  expect(() => parseGrid(lines('A_G', '__'), false)).toThrow('Row 1');
});

test('an answer is graded by its move', () => {
  const context = { gridLines: lines('A_G'), carryingKey: false };
  expect(doorKey.grade({ Action: 'right' }, context)).toMatchObject({
    outcome: 'RIGHT',
    explanation: 'RIGHT is an optimal move.',
  });
  expect(doorKey.grade({ action: 'JUMP' }, context).outcome).toBeNull();
});

test.each([
  ['Fine. The door is shut. We try, e.g. the key.', ['Fine. The door is shut.', 'We try, e.g. the key.']],
  ['A first plan is 2. LEFT twice.\n\n{"action": "LEFT",}.', ['A first plan is 2. LEFT twice.']],
  ['🙂🙂🙂🙂🙂. That was short enough.', ['🙂🙂🙂🙂🙂. That was short enough.']],
])('the segmenter cuts %j', (text, sentences) => {
  expect(segment(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

describe.skipIf(!hasPublished)('on the published data', () => {
  test('all 46 optimal-action sets come out', () => {
    const { states } = readJson(published('doorkey/data/cohort-46.json'));
    expect(states).toHaveLength(46);
    for (const state of states) {
      expect(optimalActions(parseGrid(state.grid_text.split('\n'), state.carrying_key)).sort()).toEqual(
        state.optimal_actions.sort(),
      );
    }
  });

  test('every segmenter case and every sentence end of the real series come out', () => {
    for (const { text, spans } of readJson(published('doorkey/data/segmenter-cases.json')).cases) {
      expect(segment(text).map(({ start, end }) => [start, end])).toEqual(spans);
    }
    const series = readJson(published('doorkey/data/series-keepdoor_13_step_001.json'));
    expect(segment(series.reasoning_text).map((span) => span.end)).toEqual(
      series.positions.slice(1).map((position) => position.analysis_char_end),
    );
  });
});
