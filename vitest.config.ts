import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { enginePlugins } from './vite.config.ts';

const SLOW = ['tests/backends/self-check.test.ts', 'tests/page/{benchmark,faults,same-as-cli}.test.ts'];

export default defineConfig({
  plugins: enginePlugins(),
  test: {
    globalSetup: 'tests/support/setup.ts',
    // Browser tests mostly wait, so two files run at once even on two cores.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/{page,cli,package,shared,peers,office}/**', ...SLOW],
        },
      },
      // These run what `npm run build` made.
      {
        extends: true,
        test: { name: 'built', include: ['tests/{page,cli,package}/**/*.test.ts'], exclude: SLOW },
      },
      { extends: true, test: { name: 'slow', include: SLOW } },
      { extends: true, test: { name: 'shared', include: ['tests/shared/**/*.test.ts'] } },
      // These need the programs that .ci/install-peers installs.
      { extends: true, test: { name: 'peers', include: ['tests/{peers,office}/**/*.test.ts'] } },
    ],
  },
});
