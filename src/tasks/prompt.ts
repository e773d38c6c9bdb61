/**
 * A model's input. Control tokens such as `<|end|>` count only in `markup` parts; in a `text` part they are
 * ordinary characters. Neighbouring parts are tokenized as one string, so the division moves no other token.
 */
export type Prompt = ({ markup: string } | { text: string })[];

export const promptText = (prompt: Prompt): string =>
  prompt.map((part) => ('markup' in part ? part.markup : part.text)).join('');

/** Fills the `{{name}}` places of a markup template with text. */
export function fillTemplate(template: string, values: Record<string, string>): Prompt {
  return template.split(/\{\{(\w+)\}\}/).map((part, index) => (index % 2 ? { text: values[part] } : { markup: part }));
}
