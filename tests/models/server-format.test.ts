import { expect, test } from 'vitest';
import { NoSuchRoute } from '../../src/models/server/connection';
import { llamaCpp, vllm } from '../../src/models/server/dialects';
import { serverFormat } from '../../src/models/server/server-format';
import { promptText } from '../../src/tasks/prompt';

const turns = (messages) =>
  `${messages.map(({ role, content }) => `<|im_start|>${role}\n${content}<|im_end|>\n`).join('')}<|im_start|>assistant\n`;

/** A server with one control token, whose other tokens are characters. It frames messages with `render`. */
function formatOf(dialect, { control = '<|im_start|>', routes = {}, render = turns }) {
  const encode = (text) => [...text.replaceAll(control, '\0')].map((character) => character.charCodeAt(0));
  const json = async (path, body) => {
    if (path === 'tokenize') return { tokens: encode(render(body.messages)) };
    return routes[path] ?? Promise.reject(new NoSuchRoute());
  };
  const tokenize = async (prompt) => encode(promptText(prompt));
  return serverFormat({ connection: { host: 'lab', json }, dialect, name: 'served', tokenize });
}

test.each([
  [vllm, 'tokenizer_info'],
  [llamaCpp, 'props'],
])("a server's own template frames its prompts", async (dialect, route) => {
  const routes = { [route]: { chat_template: '{{ bos_token }}[{{ messages[0].content }}]', bos_token: '<s>' } };
  expect(promptText((await formatOf(dialect, { routes })).turns('Hi'))).toBe('<s>[Hi]');
});

test('where vLLM hides its template, a standard one is used only if it gives the same tokens', async () => {
  expect((await formatOf(vllm, {})).family).toBe('qwen');
  const render = (messages) => turns([{ role: 'system', content: 'A default.' }, ...messages]);
  await expect(formatOf(vllm, { render })).rejects.toThrow('--enable-tokenizer-info-endpoint');
  await expect(formatOf(vllm, { control: '[INST]' })).rejects.toThrow('--enable-tokenizer-info-endpoint');
});

test('the ChatML that llama.cpp reports for a gpt-oss without a template is not used', async () => {
  const routes = { props: { chat_template: '<|im_start|>{{ messages[0].content }}' } };
  expect((await formatOf(llamaCpp, { control: '<|channel|>', routes })).family).toBe('harmony');
});
