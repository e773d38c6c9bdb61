<script lang="ts">
  import { duration } from '../format';
  import { jobs } from '../state/jobs.svelte';
  import { notices } from '../state/notices.svelte';
  import { opener } from '../state/opening.svelte';
</script>

<aside class="stack" aria-label="Status">
  {#each notices.all as notice (notice)}
    <div class="panel row apart notice" role="alert">
      <span>{notice.text}</span>
      {#if notice.action}
        <button onclick={() => (notices.dismiss(notice), notice.action?.run())}>{notice.action.label}</button>
      {/if}
      <button onclick={() => notices.dismiss(notice)}>Dismiss</button>
    </div>
  {/each}
  {#if opener.busy}<div class="panel row opening" role="status">
      Opening… <progress aria-label="Opening"></progress>
    </div>{/if}
  {#each jobs.queue as job, place (job)}
    <div class="panel row" data-testid="job">
      <span>{job.label}</span>
      {#if place > 0}
        <span class="note">waiting</span>
      {:else if job.progress}
        <progress value={job.progress.share} aria-label={job.progress.stage}></progress>
        <span class="note number">
          {job.progress.stage}{job.secondsLeft === null ? '' : `, about ${duration(job.secondsLeft)} left`}
        </span>
      {:else}
        <progress aria-label="starting"></progress>
      {/if}
      <button disabled={job.stopped} onclick={() => jobs.stop(job)}>{job.stopped ? 'Stopping…' : 'Stop'}</button>
    </div>
  {/each}
</aside>

<style>
  aside {
    position: fixed;
    bottom: 1rem;
    left: 1rem;
    z-index: 2;
    gap: 0.4rem;
    max-width: min(44rem, 100vw - 2rem);
    max-height: 50vh;
    overflow-y: auto;
  }
  .panel {
    padding: 0.45rem 0.9rem;
  }
  /* Most things open before anyone could read this. */
  .opening {
    transition: opacity 0s 0.3s;
    @starting-style {
      opacity: 0;
    }
  }
  .notice {
    border-color: var(--ink);
  }
  span:first-child {
    flex: 1 1 12rem;
    overflow-wrap: anywhere;
  }
</style>
