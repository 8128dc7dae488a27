import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { enginePlugins } from '../../vite.config.ts';

/** The WebGPU suites, for Deno: its own WebGPU, which is wgpu and naga as in Firefox, takes Dawn's place. */
export default defineConfig({
  plugins: enginePlugins(),
  resolve: { alias: { webgpu: resolve('tests/peers/deno-webgpu.ts') } },
  test: {
    include: ['tests/backends/{backends,webgpu}.test.ts', 'tests/train/webgpu.test.ts'],
    maxWorkers: 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true },
  },
});
