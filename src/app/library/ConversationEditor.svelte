<!-- A system prompt, any earlier turns, and the user's last message. -->
<script lang="ts">
  import { REASONING_EFFORTS, type Conversation, type Message } from '../../tasks/conversation';

  interface Props {
    messages: Message[];
    effort: Conversation['effort'];
    /** The label of the last message. */
    label: string;
  }
  let { messages = $bindable(), effort = $bindable(), label }: Props = $props();
  const system = $derived(messages[0].role === 'system' ? messages[0].content : '');
  const turns = $derived(messages.filter(({ role }) => role !== 'system'));

  function change(systemPrompt: string, others: Message[]): void {
    const first: Message[] = systemPrompt ? [{ role: 'system', content: systemPrompt }] : [];
    messages = [...first, ...others];
  }

  const setTurn = (place: number, content: string): void =>
    change(system, turns.with(place, { ...turns[place], content }));
  const addTurn = (): void =>
    change(system, [...turns, { role: 'assistant', content: '' }, { role: 'user', content: '' }]);

  function labelOf({ role }: Message, place: number): string {
    if (place === turns.length - 1) return label;
    return `${role === 'user' ? 'The user’s message' : 'The model’s answer'} in turn ${(place >> 1) + 1}`;
  }
</script>

<label class="field">
  System prompt, if any
  <textarea rows={system ? 4 : 2} bind:value={() => system, (text) => change(text, turns)}></textarea>
</label>
{#each turns as turn, place (place)}
  <label class="field">
    {labelOf(turn, place)}
    <textarea
      rows={turn.role === 'user' ? 7 : 3}
      required
      bind:value={() => turn.content, (text) => setTurn(place, text)}></textarea>
  </label>
{/each}
<div class="row">
  <button type="button" onclick={addTurn}>Add a turn</button>
  {#if turns.length > 1}<button type="button" onclick={() => change(system, turns.slice(0, -2))}>
      Remove the last turn
    </button>{/if}
  <label class="note">
    Reasoning effort, if the model has the setting
    <select bind:value={() => effort ?? '', (chosen) => (effort = chosen || undefined)}>
      <option value="">its default</option>
      {#each REASONING_EFFORTS as level (level)}<option>{level}</option>{/each}
    </select>
  </label>
</div>
