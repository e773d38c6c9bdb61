<script lang="ts">
  import type { ModelRecord } from '@mlc-ai/web-llm';
  import * as v from 'valibot';
  import { checkedAddress } from '../../hub/network';
  import { parseJson, validate } from '../../input';
  import type { ListedModel } from '../../models/web-llm/listing';
  import { bytes } from '../../units';
  import { desk } from '../state/desk.svelte';
  import { model } from '../state/model.svelte';
  import { notices } from '../state/notices.svelte';
  import { settings } from '../state/settings';
  import { Stored } from '../state/stored.svelte';
  import { instrument } from '../state/workers';

  const Record = v.looseObject({
    model: v.string(),
    model_id: v.string(),
    model_lib: v.string(),
    vram_required_MB: v.optional(v.number()),
  });
  const own = new Stored('mlc-records.1', v.array(Record), []);
  const author = $derived(desk.resample?.author);
  let listed = $state.raw<ListedModel[] | null>(null);
  let pasted = $state('');

  const list = (): unknown =>
    notices.attempt(async () => (listed = await instrument.listWebLlm(settings.hub.value, own.value)));
  const use = (record: ModelRecord): unknown =>
    model.use({ kind: 'web-llm', record, hub: settings.hub.value }).then(list);

  /** A record can be replaced by another of the same id, which is then not the one in use. */
  const isInUse = (record: ModelRecord): boolean =>
    model.info !== null &&
    model.choice?.kind === 'web-llm' &&
    JSON.stringify(model.choice.record) === JSON.stringify(record);

  async function remove(record: ModelRecord): Promise<void> {
    await model.deleting(
      (choice) => choice.kind === 'web-llm' && choice.record.model_id === record.model_id,
      () => instrument.deleteWebLlm(record, settings.hub.value),
    );
    own.value = own.value.filter(({ model_id }) => model_id !== record.model_id);
    list();
  }

  function add(): void {
    const record = validate(Record, parseJson(pasted, 'The record'), 'The record');
    [record.model, record.model_lib].forEach(checkedAddress);
    own.value = [...own.value.filter(({ model_id }) => model_id !== record.model_id), record];
    pasted = '';
    list();
  }
</script>

<section class="panel stack">
  <h2>Lighter models, on WebLLM</h2>
  <p>
    Quantised builds of the corpus’s DeepSeek Llama distil and of small Qwen3 models. WebLLM runs one sequence at a
    time, so it takes a continuation’s time for each.
  </p>
  {#if author?.startsWith('DeepSeek')}<p class="warning">The open trace was written by {author}.</p>{/if}
  {#if listed}
    <table aria-label="WebLLM models">
      <thead><tr><th>Model</th><th>GPU memory at 4,096 tokens; Juncture loads 10,240</th><th>Actions</th></tr></thead>
      <tbody>
        {#each listed as { record, stored, withdrawal }, place (place)}
          <tr>
            <td>
              {record.model_id}
              {#if withdrawal}
                <p class="note">No longer offered. {withdrawal}</p>
              {:else if author && record.model_id.startsWith(author)}
                <span class="tag">suggested</span>
              {/if}
            </td>
            <td>{record.vram_required_MB ? bytes(record.vram_required_MB * 1e6) : '–'}</td>
            <td class="row">
              {#if !withdrawal}
                <button disabled={isInUse(record)} onclick={() => use(record)}>
                  {stored ? 'Use' : 'Download and use'}
                </button>
              {/if}
              <button
                onclick={() =>
                  confirm(`Delete what is stored of ${record.model_id}?`) && notices.attempt(() => remove(record))}
              >
                Delete
              </button>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
    <label class="field">
      Any MLC model record, as JSON with model, model_id and model_lib. Its library is code, and runs in this page. <textarea
        rows="2"
        bind:value={pasted}></textarea>
    </label>
    <div><button disabled={!pasted} onclick={() => notices.attempt(add)}>Add the record</button></div>
  {:else}
    <div><button onclick={list}>Show WebLLM’s models</button></div>
  {/if}
</section>
