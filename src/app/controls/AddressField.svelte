<script lang="ts">
  import { messageOf } from '../../input';

  interface Props {
    label: string;
    value: string;
    /** Gives the clean form of what was typed, or throws. */
    check(text: string): string;
    /** What an emptied field goes back to. */
    standard: string;
  }
  let { label, value = $bindable(), check, standard }: Props = $props();

  function commit({ currentTarget: input }: Event & { currentTarget: HTMLInputElement }): void {
    try {
      input.value = value = check(input.value.trim() || standard);
      input.setCustomValidity('');
    } catch (error) {
      input.setCustomValidity(messageOf(error));
      input.reportValidity();
    }
  }
</script>

<label class="field">{label} <input {value} spellcheck="false" onchange={commit} /></label>
