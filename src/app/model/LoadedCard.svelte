<script lang="ts">
  import { version } from '../../../package.json';
  import Term from '../controls/Term.svelte';
  import { model, PRACTICE_CHOICE } from '../state/model.svelte';
  import { notices } from '../state/notices.svelte';
  import SelfCheckResult from './SelfCheckResult.svelte';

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

  {#if check}<SelfCheckResult {check} passed={info?.selfCheck === 'passed'} />{/if}
  {#if speed}
    <p class="number" data-testid="speed">
      Tokens a second here: {perSecond(speed.promptTokensPerSecond)} of prompt, {perSecond(1 / speed.loneStep)} for one continuation,
      {perSecond(50 / speed.batchStep)} over 50.
    </p>
  {/if}

  <div class="row">
    {#if model.choice?.kind !== 'practice' || model.problem}<button onclick={() => model.use(PRACTICE_CHOICE)}>
        Use the practice model
      </button>{/if}
    {#if info}
      {#if check}<button onclick={() => model.reload({ recheck: true })}> Run the self-check </button>{/if}
      <button onclick={() => notices.attempt(() => model.measureSpeed())}>Measure speed</button>
      <button onclick={() => notices.attempt(copyReport)}>Copy a report</button>
    {/if}
  </div>
</section>
