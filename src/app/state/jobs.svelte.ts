import { proxy } from 'comlink';
import { messageOf } from '../../input';
import type { Progress, Report } from '../../measure/instrument';
import { notices } from './notices.svelte';
import { instrument } from './workers';

export class Job {
  label: string;
  progress = $state.raw<Progress | null>(null);
  secondsLeft = $state<number | null>(null);
  stopped = $state(false);
  private stageStart = { time: 0, share: 0 };

  constructor(
    label: string,
    /** The run that it adds to. */
    readonly runId?: string,
  ) {
    this.label = $state(label);
  }

  /** For work that reports only its progress. */
  reporter(): Report<never> {
    return proxy((_: never[], progress?: Progress) => progress && this.report(progress));
  }

  throwIfStopped(): void {
    if (this.stopped) throw new Error('Stopped.');
  }

  report(progress: Progress): void {
    const time = performance.now() / 1000;
    if (progress.stage !== this.progress?.stage || progress.share < this.stageStart.share)
      this.stageStart = { time, share: progress.share };
    const [elapsed, gained] = [time - this.stageStart.time, progress.share - this.stageStart.share];
    this.secondsLeft = elapsed > 1 && gained > 0 ? ((1 - progress.share) * elapsed) / gained : null;
    this.progress = progress;
  }
}

/** The model does one job at a time, in the order asked. */
class Jobs {
  queue = $state.raw<Job[]>([]);
  private last = Promise.resolve(true);

  /** Resolves to whether the job finished. A failure is shown to the user. */
  add(job: Job, work: (job: Job) => Promise<unknown>): Promise<boolean> {
    this.queue = [...this.queue, job];
    const run = async (): Promise<boolean> => {
      try {
        job.throwIfStopped();
        await work(job);
        return !job.stopped;
      } catch (error) {
        if (!job.stopped) notices.show({ text: messageOf(error) });
        return false;
      } finally {
        this.queue = this.queue.filter((other) => other !== job);
      }
    };
    return (this.last = this.last.then(run));
  }

  stop(job: Job): void {
    job.stopped = true;
    if (job === this.queue[0]) void instrument.stop();
    else this.queue = this.queue.filter((other) => other !== job);
  }

  on(runId: string | undefined): Job | undefined {
    return this.queue.find((job) => runId !== undefined && job.runId === runId);
  }
}

export const jobs = new Jobs();
