/**
 * Works through `tasks` a few at a time, and yields what they emit, in batches. The first failure, the signal or
 * the reader's leaving stops all the others.
 */
export async function* inParallel<Task, Result>(
  tasks: Iterator<Task>,
  lanes: number,
  outer: AbortSignal | undefined,
  work: (task: Task, emit: (result: Result) => void, signal: AbortSignal) => Promise<void>,
): AsyncGenerator<Result[]> {
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, ...(outer ? [outer] : [])]);
  const ready: Result[] = [];
  let wake = (): void => {};
  let running = lanes;

  async function lane(): Promise<void> {
    try {
      for (let next = tasks.next(); !next.done && !signal.aborted; next = tasks.next())
        await work(next.value, (result) => (ready.push(result), wake()), signal);
    } catch (error) {
      controller.abort(error);
    }
    running--;
    wake();
  }
  for (let count = 0; count < lanes; count++) void lane();
  try {
    while (running > 0 || ready.length > 0) {
      if (ready.length > 0) yield ready.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    signal.throwIfAborted();
  } finally {
    controller.abort();
  }
}
