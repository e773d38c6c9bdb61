import { proxy, wrap, type Remote } from 'comlink';
import type { StoredStatus } from '../../hub/browser-store';
import type { DownloadProgress } from '../../hub/download';
import type { Downloader } from '../../hub/downloader';
import { messageOf } from '../../input';
import { model, PRACTICE_CHOICE } from './model.svelte';
import { notices } from './notices.svelte';
import { settings } from './settings';
import { pinnedModel } from './site';
import { startDownloadWorker } from './workers';

const SPEED_WINDOW_MILLISECONDS = 8000;

/** The download of gpt-oss-20b. */
class Download {
  stored = $state.raw<StoredStatus | null>(null);
  progress = $state.raw<DownloadProgress | null>(null);
  running = $state(false);
  bytesPerSecond = $state(0);
  problem = $state('');
  persistent = $state<boolean | null>(null);
  private remote: Remote<Downloader> | undefined;

  private get worker(): Remote<Downloader> {
    return (this.remote ??= wrap(startDownloadWorker()));
  }

  async refresh(): Promise<void> {
    await this.reporting(async () => {
      this.stored = await this.worker.status(await pinnedModel);
      this.persistent = await navigator.storage.persisted();
    });
  }

  async start(): Promise<void> {
    [this.running, this.problem, this.progress, this.bytesPerSecond] = [true, '', null, 0];
    // Not awaited: Firefox asks the user, who may never answer.
    void navigator.storage.persist().then((granted) => (this.persistent = granted));
    let samples: { time: number; received: number }[] = [];
    const report = (progress: DownloadProgress): void => {
      const now = { time: performance.now(), received: progress.received };
      samples = [...samples.filter(({ time }) => now.time - time < SPEED_WINDOW_MILLISECONDS), now];
      this.bytesPerSecond = Math.max(
        0,
        (1000 * (now.received - samples[0].received)) / (now.time - samples[0].time) || 0,
      );
      this.progress = progress;
    };
    await this.reporting(async () => this.worker.run(settings.hub.value, await pinnedModel, proxy(report)));
    await this.refresh();
    this.running = false;
    if (this.stored?.complete && !this.problem)
      notices.show({
        text: 'gpt-oss-20b is downloaded and checked.',
        action: { label: 'Use it', run: () => this.use() },
      });
  }

  pause(): void {
    void this.worker.pause();
  }

  async use(): Promise<void> {
    await model.load({ kind: 'download', manifest: await pinnedModel });
  }

  async remove(): Promise<void> {
    this.problem = '';
    if (model.choice?.kind === 'download') await model.load(PRACTICE_CHOICE);
    await this.reporting(async () => this.worker.remove(await pinnedModel));
    await this.refresh();
  }

  private async reporting(action: () => Promise<void>): Promise<void> {
    await action().catch((error) => (this.problem = messageOf(error)));
  }
}

export const download = new Download();
