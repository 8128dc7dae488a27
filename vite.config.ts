import react from '@vitejs/plugin-react';
import { defineConfig, type PluginOption, type UserConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };
import { contentPolicy } from './tooling/content-policy.ts';
import { offline } from './tooling/offline.ts';
import { assemblyScript } from './tooling/assemblyscript.ts';

/** What the engine needs wherever it is built: the page, its workers, the library and the tests. */
export const enginePlugins = (): PluginOption[] => [assemblyScript()];

const page: UserConfig = {
  base: './',
  plugins: [react(), enginePlugins(), contentPolicy(), offline()],
  worker: { format: 'es', plugins: enginePlugins },
  build: { outDir: 'dist/page', target: 'es2022' },
};

/** The package holds each model once, in the built page, and each worker's script beside its other files. */
const packagedPaths: PluginOption = {
  name: 'packaged-paths',
  renderChunk: (code) =>
    code
      .replaceAll('../../public/models/', '../page/models/')
      .replace(/(new URL\("\.\/\w+\.worker)\.ts"/g, '$1.js"'),
};

const LIBRARY_ENTRIES = [
  'node',
  'core',
  'files',
  'scoring',
  'import',
  'train',
  'node-train',
  'browser.worker',
  'node.worker',
];

const library: UserConfig = {
  plugins: [enginePlugins(), packagedPaths],
  publicDir: false,
  ssr: {
    noExternal: true,
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  },
  build: {
    ssr: true,
    outDir: 'dist/lib',
    target: 'es2022',
    rolldownOptions: {
      input: {
        index: 'src/index.ts',
        cli: 'src/cli/main.ts',
        ...Object.fromEntries(LIBRARY_ENTRIES.map((name) => [name, `src/library/${name}.ts`])),
      },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

export default defineConfig(({ mode }) => (mode === 'library' ? library : page));
