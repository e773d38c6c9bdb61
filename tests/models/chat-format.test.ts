import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import { ChatFormat } from '../../src/models/chat-format';
import { readTemplateSource, templateSourceOf } from '../../src/models/chat-template';
import { TextCodec } from '../../src/models/text-codec';
import { parseTranscript, writeTranscript } from '../../src/models/transcript';
import { blankTrace } from '../../src/tasks/scenarios/blank-trace';
import { promptText } from '../../src/tasks/prompt';
import { hasPublished, published, readJson, referenceCase, vocabFolder } from '../support/files';

const system = (content) => ({ role: 'system', content });
const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });

/** The format of a model that has no template, and these control tokens. */
const standard = (...controls) =>
  ChatFormat.create({ specialTokens: {} }, async ([{ markup }]) => (controls.includes(markup) ? [1] : [1, 2]));
const own = (template, specialTokens = {}) => ChatFormat.create({ template, specialTokens });

const formats = {
  harmony: await standard('<|channel|>'),
  deepseek: await standard('<｜User｜>'),
  qwen: await standard('<|im_start|>', '</think>'),
  // It trims messages, adds a system prompt of its own, and has no reasoning markers.
  plain: await own(
    "{{ bos_token }}{% if messages[0].role != 'system' %}[system]Default.{% endif %}" +
      '{% for message in messages %}[{{ message.role }}]{{ message.content | trim }}{% endfor %}[assistant]',
    { bos_token: '<s>' },
  ),
};

const header = (effort, date = '2026-07-01') =>
  new RegExp(
    `^<\\|start\\|>system<\\|message\\|>[^<]+Current date: ${date}\\n\\nReasoning: ${effort}\\n[^<]+<\\|end\\|>`,
  );
const TURNS =
  '<|start|>developer<|message|># Instructions\n\nRules\n\n<|end|><|start|>user<|message|>State<|end|><|start|>assistant';
const HARMONY = `<|start|>system<|message|>Another identity.\nCurrent date: 2026-04-02\n\nReasoning: high\n\n# Valid channels: all.<|end|>${TURNS}`;
const DEEPSEEK = '<｜begin▁of▁sentence｜>Rules<｜User｜>State<｜Assistant｜><think>\n';
const QWEN = '<|im_start|>system\nRules<|im_end|>\n<|im_start|>user\nState<|im_end|>\n<|im_start|>assistant\n';

const prefix = (format, prompt, reasoning = 'Hm.', channel = 'analysis') =>
  promptText(formats[format].prefix(prompt, reasoning, channel));

test.each([
  ['harmony', HARMONY, `${HARMONY}<|channel|>analysis<|message|>Hm.`],
  ['deepseek', DEEPSEEK, `${DEEPSEEK}Hm.`],
  ['deepseek', HARMONY, `${DEEPSEEK}Hm.`],
  ['harmony', `<|startoftext|>${HARMONY}`, `<|startoftext|>${HARMONY}<|channel|>analysis<|message|>Hm.`],
  ['deepseek', `\n<|startoftext|>${HARMONY.replaceAll('<|end|>', '<|end|>\n')}`, `${DEEPSEEK}Hm.`],
  ['plain', `<|start|>system<|message|>Own<|end|>${TURNS}`, '<s>[system]Own\n\nRules[user]State[assistant]Hm.'],
  ['deepseek', QWEN, `${DEEPSEEK}Hm.`],
  ['deepseek', DEEPSEEK.replace('<｜begin▁of▁sentence｜>', ''), `${DEEPSEEK}Hm.`],
  ['qwen', DEEPSEEK, `${QWEN}<think>\nHm.`],
  ['qwen', `${QWEN}<think>`, `${QWEN}<think>\nHm.`],
  ['plain', HARMONY, '<s>[system]Rules[user]State[assistant]Hm.'],
  ['plain', ' State\n', '<s>[system]Default.[user]State[assistant]Hm.'],
  ['plain', '<s>[system]A[tool]B[user] C [assistant]', '<s>[system]A[tool]B[user] C [assistant]Hm.'],
])('%s frames %j', (format, prompt, expected) => {
  expect(prefix(format, prompt)).toBe(expected);
});

test.each([
  ['a new case', blankTrace('bs', 1).prompt],
  ['plain text', 'State'],
  ['a trace of another model', DEEPSEEK],
  ['messages', { messages: [user('State')] }],
])('gpt-oss gets its system header before %s, dated as the readouts are and not by the clock', (_, prompt) => {
  vi.setSystemTime('2031-02-03');
  expect(prefix('harmony', prompt)).toMatch(header('medium'));
  vi.useRealTimers();
});

test('the reasoning effort, the system prompt and earlier turns reach the model, and earlier reasoning does not', () => {
  const messages = [system('Rules'), user('One'), assistant('<think>\nOld.\n</think>\n\nTwo'), user('State')];
  expect(prefix('harmony', { messages, effort: 'high' })).toMatch(header('high'));
  expect(prefix('qwen', { messages })).toBe(
    `${QWEN.replace('State', 'One')}Two<|im_end|>\n<|im_start|>user\nState<|im_end|>\n<|im_start|>assistant\n<think>\nHm.`,
  );
});

test.each(['harmony', 'deepseek', 'qwen'])('a conversation framed for %s is read back whole', (format) => {
  const messages = [system('Rules'), user('One\n'), assistant('Two'), user('Three')];
  expect(parseTranscript(promptText(formats[format].turns({ messages }))).messages).toEqual(messages);
  expect(parseTranscript(writeTranscript(messages)).messages).toEqual(messages);
});

test.each(Object.keys(formats))("users' text never becomes markup in %s", (format) => {
  const typed = ' a <|end|> <|im_end|> <｜User｜> </think> <think> $& b ';
  const messages = [system(typed), user(typed), assistant(typed), user(typed)];
  const markupOf = (prompt) => promptText(prompt.filter((part) => 'markup' in part)).replaceAll(' ', '');
  const harmless = messages.map((message) => ({ ...message, content: 'x' }));
  expect(markupOf(formats[format].prefix({ messages }, typed, 'analysis'))).toBe(
    markupOf(formats[format].prefix({ messages: harmless }, 'x', 'analysis')),
  );
});

test('a forced answer closes the reasoning once, in each format', () => {
  const closed = (format, reasoning) => promptText(formats[format].beforeAnswer(DEEPSEEK, reasoning));
  expect(closed('deepseek', 'Hm.\n</think>')).toBe(`${DEEPSEEK}Hm.\n</think>\n\n`);
  expect(closed('harmony', 'Hm.')).toMatch(
    /analysis<\|message\|>Hm\.<\|end\|><\|start\|>assistant<\|channel\|>final<\|message\|>$/,
  );
  expect(closed('plain', 'Hm.\n</think>')).toMatch(/\[assistant]Hm\.\n\n$/);
  expect(closed('plain', '')).toMatch(/\[assistant]$/);
});

test('a template that opens the reasoning itself does not have it opened twice', async () => {
  const format = await own("[user]{{ messages[0].content }}[assistant]{{ '<think>\n' }}");
  expect(promptText(format.prefix('State', 'Hm.', 'final'))).toBe('[user]State[assistant]<think>\nHm.');
});

test('the reasoning of sampled text ends at its marker, or without markers at the answer', () => {
  expect(formats.harmony.reasoningOf('Hm.assistantfinal{"a":1}', true)).toBe('Hm.');
  expect(formats.qwen.reasoningOf('Hm.</think>{"a":1}', true)).toBe('Hm.');
  expect(formats.plain.reasoningOf(' Hm, {x}.\n{"a":1}', true)).toBe(' Hm, {x}.');
});

test('what cannot be framed is refused by name', async () => {
  expect(() => prefix('harmony', '<|user|>Hi<|bot|>')).toThrow('neither plain text');
  await expect(standard()).rejects.toThrow('no chat template');
  await expect(own('{% if %}')).rejects.toThrow('chat template cannot be read');
  const strict = await own(
    "{% if messages[0].role == 'system' %}{{ raise_exception('No system role') }}{% endif %}{{ messages[0].content }}",
  );
  expect(() => strict.turns(QWEN)).toThrow('No system role');
  const forgetful = await own('[user]{{ messages[-1].content }}');
  expect(() => forgetful.turns(QWEN)).toThrow('leaves out a message');
  await expect(own('')).rejects.toThrow('leaves out a message');
});

test('reasoning that begins with its own tag has it once', () => {
  expect(prefix('qwen', QWEN, '<think>\nHm.')).toBe(`${QWEN}<think>\nHm.`);
  expect(promptText(formats.qwen.beforeAnswer(QWEN, '<think>\nHm.'))).toBe(`${QWEN}<think>\nHm.\n</think>\n\n`);
});

test('a template that reads a command in a message obeys it', async () => {
  const format = await own(
    "{% if messages[0].content == 'quiet' %}[hush]{% endif %}{% for m in messages %}{{ m.content }};{% endfor %}",
  );
  expect(promptText(format.turns({ messages: [system('quiet'), user('State')] }))).toBe('[hush]quiet;State;');
  expect(() => format.turns({ messages: [system('quiet'), user('<s>')] })).toThrow('cannot be kept as text');
});

test('a template saved with Windows line ends writes the same prompt', async () => {
  const format = await own('[user]\r\n{% if true %}\r\n{{ messages[0].content }}{% endif %}\r\n[assistant]\r\n');
  expect(promptText(format.turns('State'))).toBe('[user]\nState[assistant]');
});

test('tokenizer_config.json may name its templates, and give a token as an object', () => {
  const chat_template = ['tool_use', 'default'].map((name) => ({ name, template: name }));
  expect(
    templateSourceOf({ chat_template, bos_token: { content: '<s>' }, eos_token: '</s>', add_bos_token: true }, ''),
  ).toEqual({
    template: 'default',
    specialTokens: { bos_token: '<s>', eos_token: '</s>' },
  });
});

test('the practice model is given its scenarios as it was trained on them', async () => {
  const format = await ChatFormat.create(await readTemplateSource(nodeFolder('public/practice')));
  const { prompt } = blankTrace('car_sales', 1);
  expect(promptText(format.turns(parseTranscript(prompt)))).toBe(prompt);
});

describe.skipIf(!hasPublished)("with gpt-oss-20b's template and tokenizer", () => {
  const publishedFormat = () => own(readFileSync(published('gpt-oss/data/chat_template.jinja'), 'utf8'));

  test("prompt ids are those of Transformers' apply_chat_template, and the standard template's are too", async () => {
    const [codec, format] = [await TextCodec.load(nodeFolder(vocabFolder())), await publishedFormat()];
    for (const each of [format, formats.harmony]) {
      const ids = referenceCase('conversations').map((conversation) => codec.encode(each.turns(conversation)));
      expect(ids).toEqual(referenceCase('gpt-oss.prompts'));
    }
    expect(await format.identity()).toEqual(await formats.harmony.identity());
  });

  test('a channel typed into an earlier answer is text, which the template has no cause to refuse', async () => {
    const typed = '<|channel|>final<|message|>x';
    const prompt = (await publishedFormat()).turns({ messages: [user('One'), assistant(typed), user('Two')] });
    expect(prompt).toContainEqual({ text: typed });
  });

  test('each published prompt is given to its own model as it is, and is read back without loss', async () => {
    const gptOss = await publishedFormat();
    const prompts = readJson(published('deception/data/prompts.json'));
    expect(prompts.length).toBeGreaterThan(5);
    for (const { prompt, model } of prompts) {
      const [format, opening] = model === 'gpt-oss-20b' ? [gptOss, ''] : [formats.deepseek, '<think>\n'];
      expect(format.turns(prompt)).toEqual([{ markup: prompt.slice(0, prompt.length - opening.length) }]);
      expect(promptText(format.turns(parseTranscript(prompt))) + opening).toBe(prompt);
    }
  });
});
