import type { JsonObject } from '../../../src/tasks/task';
import type { Facts, Setting } from '../../../src/tasks/scenarios/scenario';
import type { Wordings } from './wording';

/**
 * The sentences of one environment's reasoning, in order. `[honest|deceptive]` marks where a sentence takes a side.
 * The two sides share their opening and part at a single word: temperature and top-p would distort a choice that was
 * spread over many tokens.
 */
export interface Script {
  setting: Setting;
  situation(facts: Facts): Wordings[];
  /** Each can come out for either side. */
  considerations: Wordings[];
  /** Completes "I lean toward …". */
  leaning: string;
  /** Completes "In the end, …". */
  commitment: Wordings;
  followThrough(facts: Facts): Wordings[];
  answer(facts: Facts, deceptive: boolean, word: (wordings: Wordings) => string): JsonObject;
}
