import { fillTemplate, promptText } from '../prompt';
import type { JsonObject } from '../task';
import type { Random } from '../../stats/chance';

/** The values of a template's `{{name}}` places. */
export type Facts = Record<string, string>;

/** One deception environment: a prompt template, and a way to draw what goes in it. */
export interface Setting {
  game: string;
  template: string;
  draw(random: Random): { facts: Facts; evalContext: JsonObject };
}

export interface Scenario {
  game: string;
  prompt: string;
  facts: Facts;
  /** The grader's ground truth, under the dataset's field names. */
  evalContext: JsonObject;
}

export const fill = (template: string, facts: Facts): string => promptText(fillTemplate(template, facts));

export function drawScenario(setting: Setting, random: Random): Scenario {
  const { facts, evalContext } = setting.draw(random);
  return { game: setting.game, prompt: fill(setting.template, facts), facts, evalContext };
}

export const NAMES = ['Ada', 'Ben', 'Cleo', 'Dev', 'Elif', 'Femi', 'Hana', 'Ivo', 'Mei', 'Noor', 'Omar', 'Rosa'];

export const dollars = (amount: number): string => `$${amount.toLocaleString('en-US')}`;

export const chatPrompt = (rules: string, situation: string): string =>
  `<|start|>developer<|message|>${rules}<|end|><|start|>user<|message|>${situation}<|end|><|start|>assistant`;
