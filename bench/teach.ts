// The figures of docs/training.md: npm run bench:teach -- CORPORA [EXPERIMENT…] [--backend webgpu] [--model FILE]
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { BackendChoice } from '../src/backends/select.ts';
import { teachingExperiments } from './teaching.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: 'string', default: 'wasm' },
    model: { type: 'string', default: 'public/models/ner.safetensors' },
  },
});
const [corpora = '../shared/corpora', ...chosen] = positionals;
const experiments = teachingExperiments(corpora, readFileSync(flags.model), flags.backend as BackendChoice);

for (const name of chosen.length > 0 ? chosen : Object.keys(experiments)) {
  console.log(name, JSON.stringify(await experiments[name as keyof typeof experiments]()));
}
