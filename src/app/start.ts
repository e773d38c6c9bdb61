import { mount } from 'svelte';
import App from './shell/App.svelte';
import { notices } from './state/notices.svelte';
import './theme.css';

// Apart from the task that has run this script.
setTimeout(() => mount(App, { target: document.body }));

// A new version waits until every tab of the old one has closed, so it never reloads the page under a job.
if (import.meta.env.PROD) {
  void navigator.serviceWorker?.register('sw.js').then((registration) => {
    const announce = (): unknown =>
      registration.active &&
      notices.show({ text: 'A new version of Juncture is ready. It starts once you have closed all its tabs.' });
    if (registration?.waiting) announce();
    registration?.addEventListener('updatefound', announce);
  });
}
