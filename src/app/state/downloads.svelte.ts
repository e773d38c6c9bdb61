import { proxy, wrap, type Remote } from 'comlink';
import type { DownloadProgress } from '../../hub/download';
import type { HubModel } from '../../hub/manifest';
import { messageOf } from '../../input';
import type { ModelChoice } from '../../models/catalogue';
import type { Downloader, HubAccess, StoredModel } from '../../models/downloader';
import { model } from './model.svelte';
import { notices, type Notice } from './notices.svelte';
import { settings } from './settings';
import { pinnedModel } from './site';
import { startDownloadWorker } from './workers';

const SPEED_WINDOW_MILLISECONDS = 8000;

/** The Hub ignores the case of a name. */
export const keyOfRepo = (repo: string): string => repo.toLowerCase();

export interface Problem {
  text: string;
  needsToken: boolean;
}

/** The engine's models in this browser, and the one that is being looked up or fetched. */
class Downloads {
  /** Null until it has been read, and in a window that cannot store files. */
  stored = $state.raw<StoredModel[] | null>(null);
  storageProblem = $state('');
  /** Those that the user has named in this visit. */
  lookedUp = $state.raw<HubModel[]>([]);
  /** By `keyOfRepo`. */
  problems = $state<Record<string, Problem | undefined>>({});
  /** The key of the repository that the worker is busy with. */
  active = $state<string | null>(null);
  progress = $state.raw<DownloadProgress | null>(null);
  bytesPerSecond = $state(0);
  persistent = $state<boolean | null>(null);
  /** In memory only. Each goes only to the Hub and the repository that it was given for. */
  private readonly tokens: Record<string, string> = {};
  /** The notices that offer to use a finished download. */
  private readonly offers: Record<string, Notice> = {};
  private remote: Remote<Downloader> | undefined;

  private get worker(): Remote<Downloader> {
    return (this.remote ??= wrap(startDownloadWorker()));
  }

  async refresh(): Promise<void> {
    try {
      this.stored = await this.worker.list(await pinnedModel);
      this.persistent = await navigator.storage.persisted();
    } catch (error) {
      this.storageProblem = messageOf(error);
    }
  }

  setToken(repo: string, token: string): void {
    this.tokens[this.tokenKey(repo)] = token.trim();
  }

  /** Resolves to whether the model can run. */
  async lookUp(repo: string): Promise<boolean> {
    const found = await this.attempt(repo, () => this.describe(repo));
    if (!found) return false;
    this.lookedUp = [found, ...this.lookedUp.filter((other) => other.repo !== found.repo)];
    return true;
  }

  /** Starts or resumes a download. */
  async start(repo: string): Promise<void> {
    // Not awaited: Firefox asks the user, who may never answer.
    void navigator.storage.persist().then((granted) => (this.persistent = granted));
    const finished = await this.attempt(repo, async () => {
      const chosen = await this.describe(repo);
      if (!chosen) return undefined;
      await this.worker.run(chosen, this.accessTo(repo), proxy(this.progressReporter())).finally(() => this.refresh());
      return this.storedOf(chosen.repo)?.complete ? chosen : undefined;
    });
    if (!finished) return;
    this.offers[finished.repo] = {
      text: `${finished.repo} is downloaded and checked.`,
      action: { label: 'Use it', run: () => this.use(finished) },
    };
    notices.show(this.offers[finished.repo]);
  }

  stop(): void {
    void this.worker.stop();
  }

  use(manifest: HubModel): Promise<void> {
    this.withdrawOffer(manifest);
    return model.use({ kind: 'download', manifest });
  }

  async remove(manifest: HubModel): Promise<void> {
    this.withdrawOffer(manifest);
    const isIt = (choice: ModelChoice): boolean => choice.kind === 'download' && choice.manifest.repo === manifest.repo;
    await this.reporting(manifest.repo, () => model.deleting(isIt, () => this.worker.remove(manifest)));
    await this.refresh();
  }

  storedOf(repo: string): StoredModel | undefined {
    return this.stored?.find((stored) => keyOfRepo(stored.model.repo) === keyOfRepo(repo));
  }

  private withdrawOffer({ repo }: HubModel): void {
    notices.dismiss(this.offers[repo]);
  }

  /** A download that has begun, in any tab, stays at its revision. */
  private async describe(repo: string): Promise<HubModel | undefined> {
    const pinned = await pinnedModel;
    if (keyOfRepo(repo) === pinned.repo) return pinned;
    await this.refresh();
    return this.storedOf(repo)?.model ?? this.worker.lookUp(repo, this.accessTo(repo));
  }

  private tokenKey(repo: string): string {
    return `${settings.hub.value} ${keyOfRepo(repo)}`;
  }

  private accessTo(repo: string): HubAccess {
    return { hub: settings.hub.value, token: this.tokens[this.tokenKey(repo)] };
  }

  private progressReporter(): (progress: DownloadProgress) => void {
    let samples: { time: number; received: number }[] = [];
    return (progress) => {
      const now = { time: performance.now(), received: progress.received };
      samples = [...samples.filter(({ time }) => now.time - time < SPEED_WINDOW_MILLISECONDS), now];
      const speed = (1000 * (now.received - samples[0].received)) / (now.time - samples[0].time);
      this.bytesPerSecond = Math.max(0, speed || 0);
      this.progress = progress;
    };
  }

  private async attempt<Result>(repo: string, work: () => Promise<Result>): Promise<Result | undefined> {
    if (this.active) return undefined;
    this.active = keyOfRepo(repo);
    this.progress = null;
    const result = await this.reporting(repo, work);
    this.active = null;
    return result;
  }

  private async reporting<Result>(repo: string, work: () => Promise<Result>): Promise<Result | undefined> {
    this.problems[keyOfRepo(repo)] = undefined;
    try {
      return await work();
    } catch (error) {
      this.problems[keyOfRepo(repo)] = { text: messageOf(error), needsToken: (error as Error).name === 'TokenNeeded' };
    }
  }
}

export const downloads = new Downloads();
