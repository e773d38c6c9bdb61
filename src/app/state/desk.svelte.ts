// What is open on each screen.
import type { RecordedProbe } from '../../datasets/deception/read-trace';
import type { PublishedState } from '../../datasets/doorkey/published-states';
import { doorKey } from '../../tasks/doorkey/task';
import { model } from './model.svelte';
import type { Workbench } from './workbench.svelte';

export const SCREENS = ['readout', 'resample', 'library', 'model'] as const;
export type Screen = (typeof SCREENS)[number];

/** An open trace, and what came with it. */
export interface Case {
  bench: Workbench;
  /** How the address names it: see references.ts. */
  reference: string;
  /** The trajectory that it is a step of. */
  steps?: { current: number; all: { stepId: number; problem?: string }[]; referenceOf(stepId: number): string };
  /** `origin` says whose numbers they are. */
  published?: { state: PublishedState; origin: string };
  /** Why a published series has no text. */
  missingText?: string;
  recorded?: RecordedProbe[];
  /** The model that wrote it, where its path says. */
  author?: string;
}

class Desk {
  screen = $state<Screen>('readout');
  readout = $state.raw<Case | null>(null);
  resample = $state.raw<Case | null>(null);
  /** The Library's tab, filters, order and page, as the address holds them. */
  library = $state<Record<string, string>>({});
  /** What a link names that is not here yet. Only a click fetches it. */
  awaited = $state.raw<{ reference: string; cursor: number } | null>(null);

  get current(): Case | null {
    return this.screen === 'readout' || this.screen === 'resample' ? this[this.screen] : null;
  }

  /** From 0, whereas the address counts from 1. */
  get libraryPage(): number {
    return (Math.trunc(Number(this.library.page)) || 1) - 1;
  }

  /** Sets filters or the order, and goes back to the first page. */
  narrowLibrary(values: Record<string, string>): void {
    Object.assign(this.library, values, { page: '' });
  }

  /** Puts a case on its screen, and gives that screen. */
  place(opened: Case): Screen {
    const screen = opened.bench.trace.task === doorKey.id ? 'readout' : 'resample';
    this[screen] = opened;
    return screen;
  }

  goTo(screen: Screen): void {
    [this.screen, this.awaited] = [screen, null];
  }

  /** After a click. The practice model takes a moment on its own traces, so it need not be asked twice. */
  async readOutIfQuick(): Promise<void> {
    const bench = this.screen === 'readout' ? this.readout?.bench : undefined;
    const isOwn = bench && ['example', 'generated'].includes(bench.subject.source.kind);
    if (isOwn && model.choice?.kind === 'practice' && !bench.pinned) await bench.readOut();
  }
}

export const desk = new Desk();
