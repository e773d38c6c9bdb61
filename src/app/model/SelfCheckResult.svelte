<script lang="ts">
  import { DRAWS } from '../../engine/self-check';
  import type { SelfCheck } from '../../models/self-check';

  const { check, passed }: { check: SelfCheck; passed: boolean } = $props();
  const { reference, tolerance, prompts } = $derived(check);
</script>

{#if passed}
  <p><b>Self-check passed.</b> This device reproduces {reference}.</p>
{:else}
  <p class="warning" role="alert">
    <b>Self-check failed.</b> This device does not reproduce {reference}{prompts.length === 0
      ? ': it gave non-finite logits'
      : ''}. Do not quote its results, which are all marked. Update the browser and the graphics driver, or on WebLLM
    try another library, and check again.
  </p>
{/if}
{#if prompts.length > 0}
  <details open={!passed}>
    <summary class="note">Its figures</summary>
    <table>
      <thead>
        <tr>
          <th>Prompt</th>
          <th>Same top token</th>
          <th>Median difference (at most {tolerance.median})</th>
          <th>Largest (at most {tolerance.largest})</th>
          <th>Same draws</th>
        </tr>
      </thead>
      <tbody>
        {#each prompts as prompt (prompt.name)}
          <tr>
            <td>{prompt.name}</td>
            <td>{prompt.topAgreements} of {prompt.rows}</td>
            <td>{prompt.median.toFixed(5)}</td>
            <td>{prompt.largest.toFixed(5)}</td>
            <td>{prompt.sameDraws === undefined ? '–' : `${prompt.sameDraws} of ${DRAWS}`}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </details>
{/if}
