import { spawnSync } from 'node:child_process';
import { defineConfig } from 'vitest/config';
import { findSwiftShader } from './tests/support/chromium.ts';

const PROBE = "process.exit(await (await import('webgpu')).create([]).requestAdapter() ? 0 : 1)";
const hasAdapter = spawnSync(process.execPath, ['--input-type=module', '-e', PROBE]).status === 0;
const driver = findSwiftShader();
const swiftShader = driver ? { VK_ICD_FILENAMES: driver } : {};

// The kernels run on this machine's adapter, and the reference logits on Chromium's software adapter as well.
export default defineConfig({
  test: {
    globalSetup: 'tests/support/global-setup.ts',
    // A software adapter takes every core that it finds.
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: Number(process.env.TEST_TIMEOUT) || 120_000 } },
    projects: [
      { extends: true, test: { name: 'install', globalSetup: [], include: ['tests/install/*.test.ts'] } },
      {
        extends: true,
        test: {
          name: 'all',
          globalSetup: [],
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/install/**', 'tests/weights/**'],
          env: hasAdapter ? {} : swiftShader,
        },
      },
      {
        extends: true,
        test: {
          name: 'weights',
          globalSetup: [],
          include: ['tests/weights/*.test.ts'],
          env: hasAdapter ? {} : swiftShader,
          testTimeout: 1_200_000,
          expect: { poll: { timeout: 600_000 } },
        },
      },
      ...(hasAdapter && driver
        ? [
            {
              extends: true as const,
              test: {
                name: 'swiftshader',
                globalSetup: [],
                include: ['tests/engine/reference.test.ts'],
                env: swiftShader,
              },
            },
          ]
        : []),
    ],
  },
});
