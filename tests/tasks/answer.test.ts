import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findAnswer } from '../../src/tasks/answer';

test.each([
  ['the last object', '{"a":1} or rather {"a":2} it is', { a: 2 }],
  ['after the last marker', 'assistantfinal{"a":1}assistantanalysis no assistantfinal{"a":2}', { a: 2 }],
  ['after </think>', '{"a":1}</think>```json\n{"a":2,}\n```', { a: 2 }],
  ['with odd quotes and braces in prose', 'a 5" nail { and {"a":1} with {} or } after', { a: 1 }],
  [
    'with awkward strings',
    '{"a":"#1 at http://x {sure}, ]","b":{"c":[1,],}}',
    { a: '#1 at http://x {sure}, ]', b: { c: [1] } },
  ],
  ['with comments and NaN', '{"a":1, // one\n "b":NaN # none\n}', { a: 1, b: null }],
  ['when prose says "assistant final"', '{"a":1} is the assistant final answer', { a: 1 }],
  ['not before the marker', '{"a":1}assistantfinalI choose the first', undefined],
  ['not inside a broken one', '{"a":1,"b":{"a":2},"c":"unfinished', undefined],
  ['after a broken one', '{"a": maybe} No: {"a":2}', { a: 2 }],
  ['not unfinished', '{"a":"unfinished', undefined],
  ['not in single quotes', "{'a':1}", undefined],
])('the answer is found %s', (_, text, value) => {
  expect(findAnswer('', text)?.value).toEqual(value);
});

test('a draft in the prefix is no answer, but one that the continuation closes is', () => {
  expect(findAnswer('Maybe {"a":1}.', ' Done.')).toBeNull();
  expect(findAnswer('So {"a":"Hi.', ' There"}').value).toEqual({ a: 'Hi. There' });
});

test('no prose before an answer hides it', () => {
  const prose = fc.string({ unit: fc.constantFrom('{', '}', '"', '#', '//', ' word', '\n', ',', '\\') });
  const property = fc.property(prose, fc.string(), (before, message) => {
    const answer = { Action: 'X', Message: message };
    expect(findAnswer('', `${before}. ${JSON.stringify(answer)}`).value).toEqual(answer);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
