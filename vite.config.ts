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
  plugins: [svelte({ configFile: false, compilerOptions: { runes: true } }), contentSecurityPolicy, offline],
  build: {
    outDir: 'dist/page',
    chunkSizeWarningLimit: 7000,
    modulePreload: { polyfill: false },
    license: { fileName: 'licences.md' },
    rolldownOptions: { checks: { pluginTimings: false } },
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
