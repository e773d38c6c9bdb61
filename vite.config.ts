import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

// Downloaded weights and saved runs belong to the origin, so the page must never move to another port.
const address = { host: 'localhost', port: 7412, strictPort: true };

export default defineConfig({
  base: './',
  plugins: [svelte({ configFile: false, compilerOptions: { runes: true } })],
  build: { outDir: 'dist/page' },
  worker: { format: 'es' },
  server: address,
  preview: address,
});
