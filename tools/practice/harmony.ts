export type Channel = 'analysis' | 'final';

export const chatPrompt = (rules: string, situation: string): string =>
  `<|start|>developer<|message|>${rules}<|end|><|start|>user<|message|>${situation}<|end|><|start|>assistant`;

export const openChannel = (channel: Channel): string => `<|channel|>${channel}<|message|>`;

/** Everything that follows the reasoning's last sentence. */
export const answerTurn = (answer: object): string =>
  `<|end|><|start|>assistant${openChannel('final')}${JSON.stringify(answer)}<|return|>`;
