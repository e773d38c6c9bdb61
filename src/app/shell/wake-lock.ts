/** Keeps the screen, and so the GPU, awake until the returned function is called. */
export function keepAwake(): () => void {
  // A browser may refuse, as on a low battery, and it drops the lock whenever the tab is hidden.
  const request = (): Promise<WakeLockSentinel | null> | undefined =>
    navigator.wakeLock?.request('screen').catch(() => null);
  let lock = request();
  const renew = (): unknown => document.hidden || (lock = request());
  document.addEventListener('visibilitychange', renew);
  return () => {
    document.removeEventListener('visibilitychange', renew);
    void lock?.then((held) => held?.release());
  };
}
