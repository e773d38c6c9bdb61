// A server's chat format, from the template that it serves the model with.
import { InputError } from '../../input-error';
import type { Message } from '../../tasks/conversation';
import { ChatFormat } from '../chat-format';
import { templateSourceOf, type TemplateSource } from '../chat-template';
import { isOneToken, type Tokenize } from '../standard-templates';
import { NoSuchRoute, type Connection } from './connection';
import { tokensOf, type Dialect } from './dialects';

export interface ServedModel {
  connection: Connection;
  dialect: Dialect;
  name: string;
  tokenize: Tokenize;
}

async function askForTemplate(
  { connection, dialect, tokenize }: ServedModel,
  signal?: AbortSignal,
): Promise<TemplateSource> {
  const answer = await connection
    .json(dialect.templateRoute, undefined, signal)
    .catch((error) => (error instanceof NoSuchRoute ? {} : Promise.reject(error)));
  const source = templateSourceOf(answer, `${connection.host}'s /${dialect.templateRoute}`);
  // For a model without a template llama.cpp reports ChatML's, whatever the model's tokens are.
  const isStandIn = source.template?.includes('<|im_start|>') && !(await isOneToken(tokenize, '<|im_start|>'));
  return isStandIn ? { ...source, template: undefined } : source;
}

const USER: Message = { role: 'user', content: 'A question.' };
const SAMPLES: Message[][] = [[USER], [{ role: 'system', content: 'Some rules.' }, USER]];

async function framesAlike(format: ChatFormat, served: ServedModel, signal?: AbortSignal): Promise<boolean> {
  for (const messages of SAMPLES) {
    const ours = await served.tokenize(format.turns({ messages }));
    const theirs = tokensOf(await served.connection.json('tokenize', { model: served.name, messages }, signal));
    // The server's may go on to open the reasoning.
    if (!ours.every((id, at) => theirs[at] === id)) return false;
  }
  return true;
}

/** Where the server keeps its template to itself, the standard one must give the tokens that the server's does. */
export async function serverFormat(served: ServedModel, signal?: AbortSignal): Promise<ChatFormat> {
  const source = await askForTemplate(served, signal);
  const { templateFlag } = served.dialect;
  if (source.template || !templateFlag) return ChatFormat.create(source, served.tokenize);

  const standard = await ChatFormat.create(source, served.tokenize).catch((error) =>
    error instanceof InputError ? null : Promise.reject(error),
  );
  // gpt-oss has one format, and the server's rendering of it holds today's date.
  if (standard && (standard.family === 'harmony' || (await framesAlike(standard, served, signal)))) return standard;
  throw new InputError(
    `${served.connection.host} does not show ${served.name}'s chat template, and it is not a standard one. Start the server with ${templateFlag}.`,
  );
}
