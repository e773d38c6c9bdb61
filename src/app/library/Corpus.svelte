<script lang="ts">
  import { CORPUS_MODELS, DEFAULT_CORPUS, idInPath, parseReference } from '../../datasets/deception/corpus-layout';
  import { checkedRepositoryName } from '../../hub/repository';
  import { messageOf } from '../../input';
  import { ENVIRONMENTS } from '../../tasks/catalogue';
  import AddressField from '../controls/AddressField.svelte';
  import { plural } from '../format';
  import { desk } from '../state/desk.svelte';
  import { opener } from '../state/opening.svelte';
  import { corpusReference } from '../state/references';
  import { settings } from '../state/settings';
  import { files } from '../state/workers';
  import CorpusIndex from './CorpusIndex.svelte';
  import DataTable from './DataTable.svelte';
  import Filter from './Filter.svelte';

  type Listing = { title: string; paths: string[]; done: boolean };

  const corpus = $derived({ hub: settings.hub.value, name: settings.corpus.value });
  const { game, model, text = '' } = $derived(desk.library);
  let hasIndex = $state(false);
  let cached = $state.raw<Record<string, number>>({});
  /** Paths that are listed in place of the index. */
  let listed = $state.raw<Listing | null>(null);
  let pasted = $state('');
  let problem = $state('');
  let busy = $state(false);

  async function attempt(what: string, action: () => Promise<unknown>): Promise<void> {
    [problem, busy] = ['', true];
    await action().catch(
      (error) => (problem = `${what} ${messageOf(error)} Cached traces and your own files still open.`),
    );
    busy = false;
  }

  function show(listing: Listing | null): void {
    listed = listing;
    desk.narrowLibrary({});
  }

  async function fetchIndex(): Promise<void> {
    await files.loadIndex(true);
    hasIndex = true;
    if (listed) show(null);
  }

  async function openPasted(): Promise<void> {
    const reference = parseReference(pasted);
    if ('path' in reference)
      return void (await opener.open(corpusReference(reference.path, reference.name, reference.revision)));
    const paths = await files.pathsOfId(corpus, reference.id);
    if (paths.length === 1) await opener.open(corpusReference(paths[0]));
    else show({ title: 'Several models have a trace with this id', paths, done: true });
  }

  async function list(more: boolean): Promise<void> {
    if (!more) await files.startListing(corpus, game, model);
    const { paths, done } = await files.continueListing();
    if (more) listed = { ...listed!, paths: [...listed!.paths, ...paths], done };
    else show({ title: `${game}, ${model}`, paths, done });
  }

  files.loadIndex(false).then(
    () => (hasIndex = true),
    () => {},
  );
  $effect(() => void files.cachedTraces(corpus).then((counts) => (cached = counts)));
</script>

{#snippet name(path: string)}<button class="link" onclick={() => opener.open(corpusReference(path))}>
    {idInPath(path)}
  </button>{/snippet}

<p class="note">
  Published by Scott Merrill and Shashank Srivastava (arXiv:2605.17113): 99,999 traces, with an index of 5,000.
</p>
<form class="row" onsubmit={(event) => (event.preventDefault(), attempt('That trace could not be found.', openPasted))}>
  <input aria-label="A trace’s path, id or address" placeholder="A trace’s path, id or address" bind:value={pasted} />
  <button disabled={busy}>Open</button>
</form>
<div class="fields">
  <Filter
    name="game"
    label="Environment"
    options={Object.fromEntries(ENVIRONMENTS.map(({ id, label }) => [id, label]))}
  />
  <Filter name="model" label="Model" options={Object.fromEntries(CORPUS_MODELS.map((each) => [each, each]))} />
  <Filter name="text" label="Id contains" />
</div>
<div class="row">
  {#if !hasIndex}
    <button class="primary" disabled={busy} onclick={() => attempt('The index could not be fetched.', fetchIndex)}>
      Fetch the index (2.4 MB)
    </button>
  {:else if listed}
    <button onclick={() => show(null)}>Back to the index</button>
  {/if}
  <button
    disabled={busy || !game || !model}
    onclick={() => attempt('The Hub’s listing could not be fetched.', () => list(false))}
  >
    List every trace of this environment and model
  </button>
  <button onclick={() => show({ title: 'Cached in this browser', paths: Object.keys(cached), done: true })}>
    Cached ({Object.keys(cached).length})
  </button>
  {#if busy}<progress aria-label="Fetching"></progress>{/if}
</div>
{#if problem}<p class="warning" role="alert">{problem}</p>{/if}

{#if listed}
  <div class="row">
    <h2>{listed.title}: {plural(listed.paths.length, 'trace')}{listed.done ? '' : ' so far'}</h2>
    {#if !listed.done}<button
        disabled={busy}
        onclick={() => attempt('The Hub’s listing could not be fetched.', () => list(true))}
      >
        List more
      </button>{/if}
  </div>
  <DataTable
    label="Traces"
    rows={listed.paths.filter((path) => path.includes(text.trim().replaceAll('/', '_')))}
    columns={[
      { name: 'Trace', value: idInPath, cell: name },
      { name: 'Folder', value: (path) => path.split('/localization/')[0] },
    ]}
  />
{:else if hasIndex}
  <CorpusIndex sentences={cached} />
{/if}
<AddressField
  label="The dataset’s name"
  check={checkedRepositoryName}
  standard={DEFAULT_CORPUS}
  bind:value={settings.corpus.value}
/>

<style>
  form input {
    flex: 1;
  }
</style>
