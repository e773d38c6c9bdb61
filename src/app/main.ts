// Imported together, the first screen's scripts would run as one long task. The build lists them: see vite.config.ts.
for (const { href } of document.querySelectorAll<HTMLLinkElement>('link[data-stage]'))
  await import(/* @vite-ignore */ href);
await import('./start');

export {};
