// Packs the backend suite and the benchmark, with Dawn and the bundled model, into a folder that needs only Node.
import { cp, rm, writeFile } from 'node:fs/promises';
import { build } from 'vite';

const KIT = 'build/gpu-kit';
const COPIED = [
  'bench/gpu/cudnn.py',
  'public/models/ner.safetensors',
  'tests/fixtures/torch-lstm.json',
  'tests/fixtures/torch-lstm.safetensors',
  'tests/fixtures/train/pytorch.json',
  'node_modules/webgpu/package.json',
  'node_modules/webgpu/index.js',
  `node_modules/webgpu/dist/${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`,
];

await rm(KIT, { recursive: true, force: true });
await build({
  configFile: 'bench/vite.config.ts',
  publicDir: false,
  resolve: {
    alias: [
      { find: /^vitest$/, replacement: '/bench/gpu/vitest.js' },
      { find: './swiftshader.ts', replacement: '/bench/gpu/own-driver.js' },
    ],
  },
  ssr: { noExternal: true, external: ['webgpu'] },
  build: {
    ssr: true,
    outDir: KIT,
    rolldownOptions: { input: { main: 'bench/gpu/main.ts', suite: 'bench/gpu/suite.js' } },
  },
});
for (const path of COPIED) await cp(path, `${KIT}/${path}`, { recursive: true });
await writeFile(`${KIT}/package.json`, '{ "type": "module" }\n');
