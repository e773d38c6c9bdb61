import { expect, onTestFinished, test } from 'vitest';
import { exposeInParcels, wrapInParcels } from '../src/parcels';

function connect(api) {
  const { port1, port2 } = new MessageChannel();
  exposeInParcels(() => api, port1);
  const connection = { port: port1, remote: wrapInParcels(port2) };
  // Held until then, since Comlink closes the port of a proxy that has been collected.
  onTestFinished(() => connection.port.close());
  return connection.remote;
}

const texts = (count) => Array.from({ length: count }, (_, index) => ({ index, text: `${index}’`.repeat(1000) }));

test.each([
  ['nothing', undefined],
  ['a small value', { a: [1, null, undefined], b: 'text' }],
  ['one long text', 'x'.repeat(3e6)],
  ['long lists within a list', { first: 1, probes: [{ list: texts(900), n: 2 }, [], texts(700)], last: undefined }],
  ['many small arrays', Array.from({ length: 20_000 }, (_, at) => [at, NaN])],
])('%s arrives and comes back the same, with its keys in order', async (_, value) => {
  const [back, other] = await connect({ echo: (...values) => values }).echo(value, 'other');
  expect(back).toStrictEqual(value);
  expect(JSON.stringify(back)).toBe(JSON.stringify(value));
  expect(other).toBe('other');
});

test('a key named __proto__ in a large file stays a key', async () => {
  const json = `{"__proto__":${JSON.stringify({ list: texts(900) })},"constructor":1}`;
  for (const text of [json, json.replace(',"constructor":1', '')])
    expect(JSON.stringify(await connect({ parse: JSON.parse }).parse(text))).toBe(text);
  expect({}.list).toBeUndefined();
});

test('other work gets its turn while a large value crosses', async () => {
  const api = connect({ large: () => texts(5000), small: () => 0 });
  let [turns, arrived] = [0, false];
  void api.large().then(() => (arrived = true));
  while (!arrived) turns += 1 + (await api.small());
  expect(turns).toBeGreaterThan(2);
});

test('an error keeps its name and message', async () => {
  const api = connect({ fail: () => Promise.reject(new RangeError('Too far.')) });
  await expect(api.fail(texts(900))).rejects.toMatchObject({ name: 'RangeError', message: 'Too far.' });
});
