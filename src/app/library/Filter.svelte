<!-- One of the Library's filters, which live in the address. -->
<script lang="ts">
  import { desk } from '../state/desk.svelte';

  interface Props {
    name: string;
    label: string;
    /** Each value's name. Without them it is a text or number field. */
    options?: Record<string, string>;
    type?: 'search' | 'number';
  }
  const { name, label, options, type = 'search' }: Props = $props();
  const value = $derived(desk.library[name] ?? '');
</script>

<label>
  {label}
  {#if options}
    <select bind:value={() => value, (next) => desk.narrowLibrary({ [name]: next })}>
      <option value="">any</option>
      {#each Object.entries(options) as [key, text] (key)}<option value={key}>{text}</option>{/each}
    </select>
  {:else}
    <input {type} {value} oninput={(event) => desk.narrowLibrary({ [name]: event.currentTarget.value })} />
  {/if}
</label>
