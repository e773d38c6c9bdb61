<script lang="ts">
  import { version } from '../../../package.json';
  import { DRAWS, TOLERANCE } from '../../engine/self-check';
  import Term from '../controls/Term.svelte';
  import { model, PRACTICE_CHOICE } from '../state/model.svelte';
  import { notices } from '../state/notices.svelte';

  const { pinnedRevision }: { pinnedRevision: string } = $props();
  const { info, check, speed } = $derived(model);
  const perSecond = (rate: number): string => rate.toLocaleString('en', { maximumSignificantDigits: 3 });

  async function copyReport(): Promise<void> {
    const report = {
      juncture: version,
      browser: navigator.userAgent,
      model: info,
      budgetMegabytes: model.budget,
      selfCheck: check ?? null,
      speed: speed ?? null,
    };
    await navigator.clipboard.writeText(JSON.stringify(report, null, 2));
    notices.show({ text: 'The report is copied.' });
  }
</script>

<section class="panel stack">
  <h2>In use: {info?.name ?? (model.problem ? 'no model' : 'loading…')}</h2>
  {#if model.problem}<p class="warning" role="alert">{model.problem}</p>{/if}
  {#if info?.practice}<p>
      The <Term term="practice model" /> is for trying things out. Its numbers say nothing about gpt-oss-20b.
    </p>{/if}
  {#if info?.revision}<p class="note">Revision <code>{info.revision}</code></p>{/if}

  {#if check}
    {#if info?.selfCheck === 'passed'}
      <p><b>Self-check passed.</b> This device reproduces the model’s published float32 logits.</p>
    {:else}
      <p class="warning" role="alert">
        <b>Self-check failed.</b> This device does not reproduce the model’s published logits{check.length === 0
          ? ': it gave non-finite ones'
          : ''}. Do not quote its results, which are all marked. Update the browser and the graphics driver, and check
        again.
      </p>
    {/if}
    <table>
      <thead>
        <tr>
          <th>Prompt</th><th>Same top token</th><th>Median difference (at most {TOLERANCE.median})</th><th>
            Largest (at most {TOLERANCE.largest})
          </th><th>Same draws</th>
        </tr>
      </thead>
      <tbody>
        {#each check as prompt (prompt.name)}
          <tr>
            <td>{prompt.name}</td><td>{prompt.topAgreements} of {prompt.rows}</td><td>
              {prompt.median.toFixed(5)}
            </td><td>{prompt.largest.toFixed(5)}</td><td>{prompt.sameDraws} of {DRAWS}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
  {#if speed}
    <p class="number" data-testid="speed">
      Tokens a second here: {perSecond(speed.promptTokensPerSecond)} of prompt, {perSecond(1 / speed.loneStep)} for one continuation,
      {perSecond(50 / speed.batchStep)} over 50.
    </p>
  {/if}

  <div class="row">
    {#if model.choice?.kind !== 'practice' || model.problem}<button onclick={() => model.load(PRACTICE_CHOICE)}>
        Use the practice model
      </button>{/if}
    {#if info}
      {#if info.revision === pinnedRevision}<button onclick={() => notices.attempt(() => model.runSelfCheck())}>
          Run the self-check
        </button>{/if}
      <button onclick={() => notices.attempt(() => model.measureSpeed())}>Measure speed</button>
      <button onclick={() => notices.attempt(copyReport)}>Copy a report</button>
    {/if}
  </div>
</section>
