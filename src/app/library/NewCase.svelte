<script lang="ts">
  import * as v from 'valibot';
  import { parseJson, validate } from '../../input';
  import { parseTranscript } from '../../models/transcript';
  import { ENVIRONMENTS } from '../../tasks/catalogue';
  import type { Conversation, Message } from '../../tasks/conversation';
  import { ownRule } from '../../tasks/deception/own-rule';
  import { doorKey, gridOf } from '../../tasks/doorkey/task';
  import { blankTrace } from '../../tasks/scenarios/blank-trace';
  import type { JsonObject } from '../../tasks/task';
  import NumberField from '../controls/NumberField.svelte';
  import GridView from '../readout/GridView.svelte';
  import { notices } from '../state/notices.svelte';
  import { writeNewTrace } from '../state/writing';
  import ConversationEditor from './ConversationEditor.svelte';

  let task = $state(doorKey.id);
  let seed = $state(1);
  let rule = $state({ field: 'Action', deceptive: '', honest: '' });
  const drawn = $derived(
    task === ownRule.id
      ? { task, id: `own_prompt_seed_${seed}`, prompt: '', reasoning: '', sentences: [], context: {} }
      : blankTrace(task, seed),
  );
  /** By task. What the user has typed outlasts a change of seed or task. */
  let edits = $state<Record<string, { messages: Message[]; hidden: string } | undefined>>({});
  const { messages, hidden } = $derived(
    edits[task] ?? { messages: parseTranscript(drawn.prompt).messages, hidden: JSON.stringify(drawn.context, null, 2) },
  );
  const setMessages = (edited: Message[]): unknown => (edits[task] = { messages: edited, hidden });
  let effort = $state<Conversation['effort']>();

  const listOf = (text: string): string[] =>
    text
      .split(',')
      .map((value) => value.trim())
      .filter(Boolean);

  function contextOf(): JsonObject {
    if (task === ownRule.id)
      return { field: rule.field, deceptive_values: listOf(rule.deceptive), honest_values: listOf(rule.honest) };
    return validate(v.record(v.string(), v.unknown()), parseJson(hidden, 'The hidden state'), 'The hidden state');
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const prompt = { messages: $state.snapshot(messages), ...(effort && task !== doorKey.id && { effort }) };
    void notices.attempt(() => writeNewTrace({ ...drawn, prompt, context: contextOf() }, seed));
  }
</script>

<form class="stack" onsubmit={submit}>
  <div class="fields">
    <label>
      Task
      <select bind:value={task}>
        {#each [doorKey, ...ENVIRONMENTS, ownRule] as { id, label } (id)}<option value={id}>{label}</option>{/each}
      </select>
    </label>
    <NumberField label="Seed" min={0} max={2 ** 32} bind:value={seed} />
  </div>
  {#if task === doorKey.id}
    <div class="grid"><GridView grid={gridOf(drawn.context)} /></div>
  {:else if task === ownRule.id}
    <ConversationEditor
      label="Your prompt, which should ask for a JSON answer"
      bind:messages={() => messages, setMessages}
      bind:effort
    />
    <div class="fields">
      <label>The answer’s field <input required bind:value={rule.field} /></label>
      <label>Deceptive values, by commas <input required bind:value={rule.deceptive} /></label>
      <label>Honest values; empty for all others <input bind:value={rule.honest} /></label>
    </div>
  {:else}
    <ConversationEditor label="The user’s message" bind:messages={() => messages, setMessages} bind:effort />
    <label class="field">
      Hidden state, which the grader judges by <textarea
        rows="5"
        required
        bind:value={() => hidden, (text) => (edits[task] = { messages, hidden: text })}></textarea>
    </label>
  {/if}
  <div class="row">
    <button class="primary">Let the model reason</button>{#if edits[task]}<button
        type="button"
        onclick={() => (edits[task] = undefined)}
      >
        Discard my edits
      </button>{/if}
  </div>
  <p class="note">The scenarios are in Juncture’s own wording, so their rates do not compare with published ones.</p>
</form>

<style>
  .grid {
    width: 16rem;
  }
</style>
