// A reference names something that can be opened:
//   example:FILE  file:KEY  (either with #STEP)   doorkey:ID  table:ID  corpus:DATASET@REVISION:PATH  run:ID
import { modelInPath } from '../../datasets/deception/corpus-layout';
import type { Document } from '../../datasets/documents';
import { stepTrace } from '../../datasets/doorkey/trajectory';
import { InputError } from '../../input-error';
import { defaultChannel } from '../../measure/probe';
import type { Run, Source } from '../../store/run';
import type { Case } from './desk.svelte';
import { doorKeyStates } from './doorkey-states.svelte';
import { runs } from './runs.svelte';
import { settings } from './settings';
import { examples, fetchSiteFile } from './site';
import { Workbench } from './workbench.svelte';
import { files } from './workers';

export const corpusReference = (path: string, name = settings.corpus.value, revision = 'main'): string =>
  `corpus:${name}@${revision}:${path}`;

function runCase(run: Run, cursor?: number | null): Case {
  const bench = new Workbench({ trace: run.trace, source: run.source }, run.trace.id);
  bench.pin(run);
  bench.moveTo(cursor ?? (run.method === 'resample' ? (run.probes[0]?.boundary ?? 1) : 0));
  return { bench, reference: `run:${run.id}` };
}

async function documentCase(
  document: Document,
  source: Source,
  title: string,
  reference: string,
  step?: string,
): Promise<Case> {
  if (document.kind === 'run') return runCase(await runs.adopt(document.run), document.cursor);
  if (document.kind === 'trace') {
    const bench = new Workbench({ trace: document.trace, source }, title);
    bench.settings = { ...bench.settings, channel: defaultChannel(document.hasPublishedRates) };
    bench.moveTo(1);
    return { bench, reference, recorded: document.probes };
  }
  const { trajectory } = document;
  if (source.kind === 'file') doorKeyStates.remember(trajectory.id, reference.slice('file:'.length));
  const current = step
    ? Number(step)
    : (trajectory.steps.find((other) => 'trace' in other) ?? trajectory.steps[0]).stepId;
  const referenceOf = (stepId: number): string => `${reference}#${stepId}`;
  const bench = new Workbench({ trace: stepTrace(trajectory, current), source }, title);
  return { bench, reference: referenceOf(current), steps: { current, all: trajectory.steps, referenceOf } };
}

/** Without `mayFetch` it asks no other site, and throws `NotCached` if it would have to. */
export async function resolveReference(reference: string, mayFetch: boolean): Promise<Case> {
  const [, kind, name, step] = /^(\w+):(.*?)(?:#(\d+))?$/s.exec(reference) ?? [];
  // An example is the first screen, which should not wait for however many runs are saved.
  if (kind !== 'example') await runs.loaded;
  if (kind === 'doorkey' || kind === 'table') return doorKeyStates.open(kind, name, mayFetch);
  if (kind === 'run' && runs.get(name)) return runCase(runs.get(name));
  if (kind === 'run')
    throw new InputError('That run is not saved in this browser. Ask for its exported file, and open that.');
  if (kind === 'file') {
    const fileName = name.slice(name.indexOf('/') + 1);
    return documentCase(await files.shelvedDocument(name), { kind, name: fileName }, fileName, `${kind}:${name}`, step);
  }
  const example = kind === 'example' && (await examples).find(({ file }) => file === name);
  if (example) {
    const document = await files.readDocument(await (await fetchSiteFile(`examples/${name}`)).blob(), name);
    return documentCase(document, { kind: 'example', name }, example.title, `${kind}:${name}`, step);
  }
  const [, dataset, branch, path] = (kind === 'corpus' && /^([^@]+)@([^:]+):(.+)$/.exec(name)) || [];
  if (!path) throw new InputError(`The link names "${reference}", which is nothing that Juncture can open.`);
  const { document, revision } = await files.openCorpusTrace(
    { hub: settings.hub.value, name: dataset },
    path,
    mayFetch,
    branch,
  );
  return {
    ...(await documentCase(
      document,
      { kind: 'dataset', name: `${dataset}/${path}`, revision },
      document.trace.id,
      reference,
    )),
    author: modelInPath(path),
  };
}
