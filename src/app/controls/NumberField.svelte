<script lang="ts">
  interface Props {
    label: string;
    value: number;
    min?: number;
    max?: number;
    step?: number | 'any';
  }
  let { label, value = $bindable(), min, max, step = 1 }: Props = $props();

  /** A value out of range is refused in view, so that the field never shows one thing while another is used. */
  function commit({ currentTarget: input }: Event & { currentTarget: HTMLInputElement }): void {
    if (input.reportValidity()) value = input.valueAsNumber;
  }
</script>

<label>
  {label}
  <input
    type="number"
    required
    {value}
    {min}
    {max}
    {step}
    onchange={commit}
    onblur={(event) => (event.currentTarget.valueAsNumber = value)}
  />
</label>
