// The address: #/SCREEN?open=REFERENCE&at=BOUNDARY, or #/library? with its tab and filters.
import { doorKey } from '../../tasks/doorkey/task';
import { desk, SCREENS, type Case } from './desk.svelte';
import { notices } from './notices.svelte';
import { opener } from './opening.svelte';
import { examples } from './site';

/** The original's address would show another trace than a branch's, so a measured branch is named by its run. */
function referenceOf({ bench, reference }: Case): string {
  const run =
    bench.runs.find(({ id }) => id === bench.pinned) ??
    (bench.branch > 0 ? (bench.resampleRun ?? bench.readoutRun) : undefined);
  return run ? `run:${run.id}` : reference;
}

export function currentAddress(): string {
  const { screen, current, awaited, library } = desk;
  const place = awaited ?? (current && { reference: referenceOf(current), cursor: current.bench.cursor });
  const parameters = place ? { open: place.reference, at: String(place.cursor) } : screen === 'library' ? library : {};
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#/${screen}${query && `?${query.replaceAll('%3A', ':').replaceAll('%2F', '/')}`}`;
}

function parse(address: string): { screen: string; parameters: Record<string, string> } {
  const [, screen = '', query = ''] = /^#\/(\w*)\??(.*)$/.exec(address) ?? [];
  return { screen, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** Another screen, trace or tab is a step in the history. A move of the cursor or a filter is not. */
export function recordAddress(address: string, replace = false): void {
  const [old, next] = [location.hash, address].map(parse);
  const isStep =
    old.screen !== next.screen || ['open', 'tab'].some((name) => old.parameters[name] !== next.parameters[name]);
  history[isStep && !replace ? 'pushState' : 'replaceState'](null, '', address);
}

/** Shows what the address names. It fetches nothing from elsewhere, starts no job and changes no setting. */
export async function followAddress(): Promise<void> {
  const { screen, parameters } = parse(location.hash);
  const named = SCREENS.find((name) => name === screen) ?? 'readout';
  desk.goTo(named);
  if (desk.screen === 'library') desk.library = parameters;
  if (desk.screen === 'library' || !parameters.open) return;
  const cursor = Math.trunc(Number(parameters.at)) || 0;
  try {
    const opened = await opener.resolve(parameters.open, false);
    opened.bench.moveTo(cursor);
    const home = desk.place(opened);
    // The user may have gone elsewhere meanwhile.
    if (desk.screen !== named) return;
    desk.goTo(home);
    if (cursor > opened.bench.last && opened.missingText) desk.awaited = { reference: parameters.open, cursor };
  } catch (error) {
    if ((error as Error).name === 'NotCached') desk.awaited = { reference: parameters.open, cursor };
    else await notices.attempt(() => Promise.reject(error));
  }
}

/** Each measuring screen starts on an example. */
export async function placeExamples(): Promise<void> {
  const list = await examples;
  for (const screen of ['readout', 'resample'] as const) {
    const { file } = list.find(({ task }) => (task === doorKey.id) === (screen === 'readout'))!;
    const opened = await opener.resolve(`example:${file}`, false);
    if (!desk[screen]) desk.place(opened);
  }
}
