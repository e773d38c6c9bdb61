import type { Action } from '../../tasks/doorkey/grid';

export const ARROWS: Record<Action, string> = { UP: '↑', DOWN: '↓', LEFT: '←', RIGHT: '→' };
