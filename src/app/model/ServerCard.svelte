<script lang="ts">
  import { checkedAddress } from '../../hub/network';
  import { DEFAULT_CONCURRENCY, MAX_CONCURRENCY } from '../../limits';
  import NumberField from '../controls/NumberField.svelte';
  import { model } from '../state/model.svelte';
  import { notices } from '../state/notices.svelte';

  // None of this is stored, and no link or file can set it.
  let server = $state({
    address: '',
    key: '',
    model: '',
    concurrency: DEFAULT_CONCURRENCY,
    ...(model.choice?.kind === 'server' && model.choice),
  });
</script>

<form
  class="panel stack"
  onsubmit={(event) => (
    event.preventDefault(),
    notices.attempt(() => model.use({ kind: 'server', ...server, address: checkedAddress(server.address) }))
  )}
>
  <h2>Your own server</h2>
  <p>
    vLLM or llama.cpp, for work that outgrows a laptop. <b>
      While it is in use, prompts leave this page and go to that address.
    </b>
  </p>
  <div class="fields">
    <label>
      Server address <input
        required
        placeholder="http://localhost:8000"
        spellcheck="false"
        bind:value={server.address}
      />
    </label>
    <label>Key, if it needs one <input type="password" autocomplete="off" bind:value={server.key} /></label>
    <label>Model, if it serves several <input spellcheck="false" bind:value={server.model} /></label>
    <NumberField label="Requests at a time" min={1} max={MAX_CONCURRENCY} bind:value={server.concurrency} />
  </div>
  <div><button>Connect</button></div>
  <p class="note">
    The address and the key are kept only while the server is in use, and never in a run, an export or a link.
  </p>
</form>
