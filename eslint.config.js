import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// A folder may import from its own layer and those after it.
const LAYERS = [
  ['app', 'cli'],
  ['measure', 'store', 'datasets'],
  ['tasks', 'models'],
  ['engine', 'hub', 'stats'],
];
const FOLDERS = LAYERS.flat();

const forbid = (folder, others) => ({
  files: [`src/${folder}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: `^(\\.\\./)+(${others.join('|')})/`, message: 'Imports run one way: see docs/architecture.md.' },
          ...(folder === 'cli' ? [] : [{ regex: '^node:', message: 'Only the command line may use Node.' }]),
        ],
      },
    ],
  },
});
const except = (...allowed) => FOLDERS.filter((folder) => !allowed.includes(folder));

export default defineConfig(
  globalIgnores(['dist', '.cache']),
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }] },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  LAYERS.slice(1).flatMap((layer, depth) => layer.map((folder) => forbid(folder, LAYERS.slice(0, depth + 1).flat()))),
  forbid('app', ['cli']),
  forbid('cli', ['app']),
  forbid('tasks', except('tasks', 'stats')),
  forbid('stats', except('stats')),
);
