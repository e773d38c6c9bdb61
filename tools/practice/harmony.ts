export type Channel = 'analysis' | 'final';

export const openChannel = (channel: Channel): string => `<|channel|>${channel}<|message|>`;

/** Everything that follows the reasoning's last sentence. */
export const answerTurn = (answer: object): string =>
  `<|end|><|start|>assistant${openChannel('final')}${JSON.stringify(answer)}<|return|>`;
