import * as v from 'valibot';

export const REASONING_EFFORTS = ['low', 'medium', 'high'] as const;

const Message = v.object({ role: v.picklist(['system', 'user', 'assistant']), content: v.string() });

export const Messages = v.pipe(
  v.array(Message),
  v.check((messages) => messages.at(-1)?.role === 'user', "the last message must be the user's"),
  v.check(
    (messages) => messages.slice(1).every(({ role }) => role !== 'system'),
    'only the first message can be a system prompt',
  ),
);

/** A prompt that no chat template has been applied to. All of its content is plain text. */
export const Conversation = v.object({
  messages: Messages,
  /** For a model whose template has such a setting. Absent for the template's default. */
  effort: v.optional(v.picklist(REASONING_EFFORTS)),
});

export type Message = v.InferOutput<typeof Message>;
export type Conversation = v.InferOutput<typeof Conversation>;

/** The text of a prompt in either form, for measuring its length. */
export const contentOf = (prompt: string | Conversation): string =>
  typeof prompt === 'string' ? prompt : prompt.messages.map(({ content }) => content).join('\n');
