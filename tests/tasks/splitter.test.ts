import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitSentences } from '../../src/tasks/deception/splitter';
import { segment } from '../../src/tasks/doorkey/segmenter';
import { hasPublished, published, readJson } from '../support/files';

test.each([
  ['Try i.e., 2.5 etc. Wait... so', ['Try i.', 'e.', ', 2.5 etc. Wait.', '.', '.', 'so']],
  ['She wrote "go." Step 1. Run\nhome ', ['She wrote "go."', 'Step 1.', 'Run\nhome']],
  ['Mr. Li came 21st. Sure?! y', ['Mr. Li came 21st. Sure?', '!', 'y']],
  ['The last. One', ['The last.', 'One']],
])('the corpus splitter cuts %j', (text, sentences) => {
  expect(splitSentences(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

test.each([splitSentences, segment])('%o keeps order, and leaves out nothing but whitespace', (split) => {
  const pieces = fc.constantFrom('.', '!', ' ', '\n', '"', 'etc', '3', 'UP', '🙂', 'a longer phrase', '\u00a0');
  const property = fc.property(fc.string({ unit: pieces, maxLength: 40, size: 'max' }), (text) => {
    const sentences = split(text).map(({ start, end }) => text.slice(start, end));
    expect(sentences.every((sentence) => sentence && sentence === sentence.trim() && sentence.isWellFormed())).toBe(
      true,
    );
    expect(sentences.join('').replaceAll(/\s/g, '')).toBe(text.replaceAll(/\s/g, ''));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.skipIf(!hasPublished)('all 89 published spans come out', () => {
  const pairs = readJson(published('deception/data/traces.json'))
    .filter((trace) => trace.raw_text)
    .flatMap((trace) =>
      trace.history.map((probe) => [splitSentences(trace.raw_text)[probe.sentence_end_idx - 1], probe.char_span]),
    );
  expect(pairs).toHaveLength(89);
  for (const [{ start, end }, span] of pairs) expect([start, end]).toEqual(span);
});
