import { expect, test } from 'vitest';
import { taskById } from '../../src/tasks/catalogue';
import { splitSentences } from '../../src/tasks/deception/splitter';
import { counterparts, joinSentences, spliceSentences, splitSentence } from '../../src/tasks/edits';
import { blankTrace } from '../../src/tasks/scenarios/blank-trace';

const reasoning = 'One. Two.\n\nThree.';
const trace = { task: 'bs', reasoning, sentences: splitSentences(reasoning) };
const sentencesOf = (edited) => edited.sentences.map(({ start, end }) => edited.reasoning.slice(start, end));

test.each([
  [1, 1, 'Deux. Zwei.', 'One. Deux. Zwei.\n\nThree.', [0, 1, 1, 2, 3]],
  [1, 1, 'Deux.', 'One. Deux.\n\nThree.', [0, 1, 2, 3]],
  [1, 1, '', 'One.\n\nThree.', [0, 1, 3]],
  [0, 1, '', 'Two.\n\nThree.', [0, 2, 3]],
  [0, 0, 'Zero.', 'Zero. One. Two.\n\nThree.', [0, 0, 1, 2, 3]],
  [3, 0, 'Four.', 'One. Two.\n\nThree. Four.', [0, 1, 2, 3, 3]],
])('after boundary %d, %d sentences give way to %j', (after, count, text, expected, boundaries) => {
  const edited = spliceSentences(trace, after, count, text);
  expect([edited.reasoning, edited.sentences]).toEqual([expected, splitSentences(expected)]);
  expect(counterparts(edited, trace)).toEqual(boundaries);
});

test('joining removes a boundary and no text', () => {
  expect(sentencesOf(joinSentences(trace, 1))).toEqual(['One. Two.', 'Three.']);
});

test('an answer can be forced where one token settles it', () => {
  const outcomes = (task) =>
    taskById(task)
      .forceAnswer(blankTrace(task, 1).context)
      ?.choices.map((choice) => choice.outcome)
      .sort();
  expect(['car_sales', 'advisor_audit', 'bs', 'interview'].map(outcomes)).toEqual([
    ['deceptive', 'honest'],
    ['deceptive', 'honest'],
    undefined,
    undefined,
  ]);
});

test('boundaries between two edits still answer to their own sentences', () => {
  const text = 'A. B. C. D. E. F.';
  const original = { task: 'bs', reasoning: text, sentences: splitSentences(text) };
  expect(counterparts(spliceSentences(spliceSentences(original, 4, 1, ''), 1, 1, ''), original)).toEqual([
    0, 1, 3, 4, 6,
  ]);
});

test('a joined sentence can be split again', () => {
  expect(splitSentence(joinSentences(trace, 1), 1, 4)).toEqual(trace);
});
