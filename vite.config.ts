import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { CONTENT_SECURITY_POLICY, PORT } from './src/cli/serving.ts';

// In the page itself, so that it holds on any static host.
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY } },
  ],
};

// The first screen's scripts, in the order in which src/app/main.ts runs them. Each takes what it
// imports, unless an earlier one has.
const STAGES = {
  workers: /src[\\/]app[\\/]state[\\/]workers\.ts|vite[\\/]preload-helper/,
  svelte: /node_modules[\\/]svelte[\\/]/,
  state: /src[\\/]app[\\/]state[\\/](?!writing)/,
  d3: /node_modules[\\/]d3-/,
  plot: /node_modules[\\/]@observablehq[\\/]/,
  screen: /src[\\/]app[\\/]start\.ts/,
};

const preloadStages: Plugin = {
  name: 'preload-stages',
  apply: 'build',
  transformIndexHtml: (_, { bundle = {} }) =>
    [...Object.keys(STAGES), 'start'].map((stage) => ({
      tag: 'link',
      injectTo: 'head',
      attrs: {
        rel: 'modulepreload',
        href: `./${Object.values(bundle).find(({ type, name }) => type === 'chunk' && name === stage)!.fileName}`,
        'data-stage': true,
      },
    })),
};

// Everything for use offline, except WebLLM's 6 MB, which is kept once it has been asked for.
const offline = VitePWA({
  injectRegister: false,
  manifest: false,
  workbox: {
    globPatterns: ['**/*'],
    globIgnores: ['assets/web-llm*'],
    runtimeCaching: [{ urlPattern: /assets\/web-llm/, handler: 'CacheFirst' }],
    inlineWorkboxRuntime: true,
    clientsClaim: true,
  },
});

export default defineConfig({
  base: './',
  plugins: [
    svelte({ configFile: false, compilerOptions: { runes: true } }),
    contentSecurityPolicy,
    preloadStages,
    offline,
  ],
  build: {
    outDir: 'dist/page',
    chunkSizeWarningLimit: 7000,
    modulePreload: { polyfill: false },
    license: { fileName: 'licences.md' },
    cssCodeSplit: false,
    rolldownOptions: {
      checks: { pluginTimings: false },
      output: { codeSplitting: { groups: Object.entries(STAGES).map(([name, test]) => ({ name, test })) } },
    },
  },
  worker: {
    format: 'es',
    rolldownOptions: {
      output: {
        chunkFileNames: ({ moduleIds }) =>
          `assets/${moduleIds.some((id) => id.includes('@mlc-ai')) ? 'web-llm' : '[name]'}-[hash].js`,
      },
    },
  },
  server: { port: PORT, strictPort: true },
});
