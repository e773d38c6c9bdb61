/** A worker's current job, which the page can stop with a later call. */
export class Stoppable {
  private controller = new AbortController();

  /** Gives undefined if it is stopped. */
  async run<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    const { signal } = (this.controller = new AbortController());
    try {
      return await work(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  stop(): void {
    this.controller.abort();
  }
}
