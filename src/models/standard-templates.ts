// Templates for a model that comes without its own. Each writes what its family's published template does.
import { InputError } from '../input-error';
import { SYSTEM_HEADER } from '../tasks/doorkey/readout-prompt';
import type { Prompt } from '../tasks/prompt';

export type Tokenize = (prompt: Prompt) => Promise<number[]>;

const eachMessage = (system: string, user: string, assistant: string): string =>
  `{% for message in messages %}{% if message.role == 'system' %}{{ ${system} }}` +
  `{% elif message.role == 'user' %}{{ ${user} }}{% else %}{{ ${assistant} }}{% endif %}{% endfor %}`;

const HARMONY =
  SYSTEM_HEADER.replace('{{date}}', "{{ strftime_now('%Y-%m-%d') }}").replace(
    'Reasoning: low',
    "Reasoning: {{ reasoning_effort | default('medium') }}",
  ) +
  eachMessage(
    "'<|start|>developer<|message|># Instructions\n\n' + message.content + '\n\n<|end|>'",
    "'<|start|>user<|message|>' + message.content + '<|end|>'",
    "'<|start|>assistant<|channel|>final<|message|>' + message.content + '<|end|>'",
  ) +
  '<|start|>assistant';

const ANSWER = "message.content.split('</think>')[-1]";

const DEEPSEEK =
  '<｜begin▁of▁sentence｜>' +
  eachMessage(
    'message.content',
    "'<｜User｜>' + message.content",
    `'<｜Assistant｜>' + ${ANSWER} + '<｜end▁of▁sentence｜>'`,
  ) +
  '<｜Assistant｜>';

const chatMlTurn = (content: string): string => `'<|im_start|>' + message.role + '\n' + ${content} + '<|im_end|>\n'`;
const chatMl = (answer: string): string =>
  eachMessage(chatMlTurn('message.content'), chatMlTurn('message.content'), chatMlTurn(answer)) +
  "{{ '<|im_start|>assistant\n' }}";

export const isOneToken = async (tokenize: Tokenize, markup: string): Promise<boolean> =>
  (await tokenize([{ markup }])).length === 1;

/** Chosen by the control tokens that the model's tokenizer has. */
export async function standardTemplate(tokenize: Tokenize): Promise<string> {
  if (await isOneToken(tokenize, '<|channel|>')) return HARMONY;
  if (await isOneToken(tokenize, '<｜User｜>')) return DEEPSEEK;
  if (await isOneToken(tokenize, '<|im_start|>'))
    return chatMl((await isOneToken(tokenize, '</think>')) ? `${ANSWER}.lstrip('\n')` : 'message.content');
  throw new InputError(
    "This model has no chat template, and its control tokens are none of gpt-oss's, DeepSeek-R1's and Qwen's. Choose its instruct version, or put a chat_template.jinja in its folder.",
  );
}
