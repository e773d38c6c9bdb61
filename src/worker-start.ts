/** Resolves at a worker's first answer, and rejects if its script fails before that: a call to it would wait for ever. */
export function firstAnswer(worker: EventTarget): Promise<void> {
  const answered = new Promise<void>((resolve, reject) => {
    worker.addEventListener('message', () => resolve(), { once: true });
    worker.addEventListener('error', () => reject(new Error('A part of Juncture did not load. Reload the page.')));
  });
  // Reported by the calls that wait for it.
  answered.catch(() => {});
  return answered;
}
