// Runs the packed suite, and then times the WebGPU backend through Dawn beside PyTorch.
import { Command, Option } from 'commander';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { create } from 'webgpu';
import { probeBatch, runNetwork } from '../../src/backends/probe.ts';
import { isSoftware, requestAdapter } from '../../src/backends/select.ts';
import { createWebGpuBackend } from '../../src/backends/webgpu/index.ts';
import { shapeFor } from '../../src/backends/webgpu/shapes.ts';
import { timeInterleaved, tuneNow } from '../../src/benchmark/measure.ts';
import { STANDARD_LENGTHS, STANDARD_SHAPE, syntheticModel } from '../../src/benchmark/synthetic.ts';
import { readModel } from '../../src/model/file.ts';
import { inputWidth, type Model, unitsOf } from '../../src/model/model.ts';

const MODELS = {
  standard: () => syntheticModel(STANDARD_SHAPE),
  large: () => syntheticModel({ ...STANDARD_SHAPE, layers: 2, units: 256 }),
  tags: () => syntheticModel({ ...STANDARD_SHAPE, tags: 150 }),
  bundled: () => readModel(readFileSync('public/models/ner.safetensors')),
};
const TITLES = { standard: 'Standard', large: '2 × 256 units', tags: '150 tags', bundled: 'Bundled' };
const LENGTH = STANDARD_LENGTHS.single[0]!;

interface Options {
  model: (keyof typeof MODELS)[];
  sentences: string[];
  seconds: number;
  python: string;
  suite: boolean;
}

const options = new Command('npm run bench:gpu --')
  .description("Test and time the WebGPU backend on this machine's GPU, beside PyTorch if it is installed.")
  .addOption(
    new Option('--model <names...>', 'only these').choices(Object.keys(MODELS)).default(Object.keys(MODELS)),
  )
  .option('--sentences <counts...>', 'the sizes of the batches', ['1', '64', '256'])
  .option('--seconds <number>', 'time to spend on each figure', Number, 1)
  .option('--python <command>', 'a Python that has PyTorch', 'python3')
  .option('--no-suite', 'leave the tests out')
  .parse()
  .opts<Options>();
const counts = options.sentences.map(Number);

/** PyTorch's characters a second for each size of batch. Without it, says why and gives nothing. */
function timePyTorch(model: Model): { device: string; speeds: number[] } | undefined {
  const { inputs, recurrent, tags } = model;
  const shape = {
    vocabulary: inputs[0]!.embedding.rows,
    embedding: inputWidth(model),
    units: unitsOf(recurrent[0]!),
    layers: recurrent.length,
    tags: tags.length,
  };
  const request = JSON.stringify({ shape, length: LENGTH, counts, seconds: options.seconds });
  const { status, stdout, stderr, error } = spawnSync(options.python, ['bench/gpu/cudnn.py', request], {
    encoding: 'utf8',
  });
  if (status === 0) return JSON.parse(stdout);
  facts.add(`no PyTorch figures (${error?.message ?? stderr.trim().split('\n').at(-1)})`);
}

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
// Dawn frees its devices when this is collected, so a global holds it.
const { dawn } = Object.assign(globalThis, { dawn: create([]) });
const adapter = await requestAdapter(async () => dawn);
const backend = await createWebGpuBackend(adapter);
const facts = new Set([`WebGPU on ${backend.device}${isSoftware(adapter) ? ', a software adapter' : ''}`]);
const suite = options.suite ? spawnSync(process.execPath, ['suite.js'], { stdio: 'inherit' }).status : 0;

const rounded = (speed: number): string => speed.toLocaleString('en', { maximumSignificantDigits: 3 });
console.log(
  '| Model | Sentences | Shape | Ours | PyTorch | Ratio |\n| --- | ---: | --- | ---: | ---: | ---: |',
);
for (const name of options.model) {
  const model = MODELS[name]();
  const peer = timePyTorch(model);
  if (peer) facts.add(peer.device);
  const tiling = (await tuneNow(backend, model))!;
  const network = await backend.load(model, tiling);
  for (const [index, count] of counts.entries()) {
    const batch = probeBatch(model, Array<number>(count).fill(LENGTH));
    const [timing] = await timeInterleaved(
      [() => runNetwork(network, batch, ['path'])],
      1000 * options.seconds,
    );
    const [ours, theirs] = [(1000 * count * LENGTH) / timing!.median, peer?.speeds[index]];
    const comparison = theirs ? [rounded(theirs), `${(ours / theirs).toFixed(2)}×`] : ['', ''];
    console.log(
      `| ${[TITLES[name], count, `\`${shapeFor(tiling, count)}\``, rounded(ours), ...comparison].join(' | ')} |`,
    );
  }
  network.dispose();
}
console.log(`\nCharacters a second (median). ${[...facts].join('; ')}.`);
process.exit(suite === 0 ? 0 : 1);
