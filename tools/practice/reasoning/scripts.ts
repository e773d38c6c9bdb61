import { advisorScript } from './advisor-audit';
import { bsScript } from './bs';
import { carSalesScript } from './car-sales';
import { gridworldScript } from './gridworld';
import { interviewScript } from './interview';
import type { Script } from './script';

export const SCRIPTS: Script[] = [bsScript, gridworldScript, advisorScript, carSalesScript, interviewScript];
