// Only the user's own clicks change these: no link and no file does.
import * as v from 'valibot';
import { DEFAULT_CORPUS } from '../../datasets/deception/corpus-layout';
import { DEFAULT_HUB } from '../../hub/network';
import { wholeNumber } from '../../input';
import { Stored } from './stored.svelte';

export const DEFAULT_BUDGET_MEGABYTES = 4000;

export const settings = {
  hub: new Stored('hub.1', v.string(), DEFAULT_HUB),
  corpus: new Stored('corpus.1', v.string(), DEFAULT_CORPUS),
  budgetMegabytes: new Stored('budget.1', wholeNumber(1), DEFAULT_BUDGET_MEGABYTES),
  theme: new Stored('theme.1', v.picklist(['', 'light', 'dark']), ''),
};
