import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { parse } from 'node:path';
import { type BackendChoice, createBackend, resolveBackend } from '../backends/select.ts';
import { readLabelled } from '../formats/labelled/index.ts';
import { parseOptionsFor } from '../formats/labelled/tokens.ts';
import { mapTypes, parseTypeMap } from '../scoring/type-map.ts';
import { messageOf } from '../errors.ts';
import { writeModel } from '../model/file.ts';
import { fetchModel } from '../library/platform.ts';
import { readCheckpoint, writeCheckpoint } from '../train/checkpoint.ts';
import { train } from '../train/loop.ts';
import { planRun } from '../train/plan.ts';
import { bestModel, type Run } from '../train/run.ts';
import type { Architecture, Settings } from '../train/settings.ts';
import { readWord2vec } from '../train/start/word2vec.ts';
import { readWhole, totalBytes } from './input.ts';
import { nodePlatform } from '../library/node-platform.ts';
import { readSettings } from './tagging.ts';
import { harmless, warn } from './terminal.ts';
import { TrainingReport } from './train-report.ts';

/** What decides the result, and so must be the same for a run to resume. */
interface Recipe extends Partial<Settings & Architecture> {
  from?: string;
  embeddings?: string;
  encoding?: string;
}

export interface TrainOptions extends Recipe {
  output: string;
  dev?: string;
  types?: string;
  backend: BackendChoice;
  tensorboard?: string;
  restart?: boolean;
}

export async function runJob(path: string, options: TrainOptions): Promise<void> {
  const { output, dev, types, backend, tensorboard, restart, ...recipe } = options;
  const checkpoint = `${output}.checkpoint`;
  await checkOutput(output, [path, dev, types, recipe.embeddings]);
  const files = { train: await readWhole(path), dev: dev === undefined ? undefined : await readWhole(dev) };
  const typeMap = types === undefined ? undefined : await readSettings(types);
  const source = createHash('sha256')
    .update(JSON.stringify([Object.entries(recipe).sort(), typeMap, files.train.length]))
    .update(files.train)
    .update(files.dev ?? '')
    .digest('hex');

  async function newRun(): Promise<Run> {
    const { from, embeddings, encoding } = recipe;
    const base = from === undefined ? undefined : await fetchModel(nodePlatform, from);
    const renames = typeMap === undefined ? undefined : parseTypeMap(typeMap, types!);
    const read = (bytes: Uint8Array, name: string) =>
      readLabelled(bytes, name, { encoding, ...(base && parseOptionsFor(base)) }).map(({ text, spans }) => ({
        text,
        spans: mapTypes(spans, renames),
      }));
    if (embeddings !== undefined) await totalBytes([embeddings]); // names a missing file
    return planRun({
      name: parse(output).name,
      train: read(files.train, path),
      dev: files.dev && read(files.dev, dev!),
      base,
      embeddings:
        embeddings === undefined ? undefined : await readWord2vec(createReadStream(embeddings), embeddings),
      options: recipe,
      source,
    });
  }

  const start = (restart ? undefined : await unfinishedRun(checkpoint, source)) ?? (await newRun());
  const { name } = await resolveBackend(backend, nodePlatform.gpu);
  const report = new TrainingReport(start, tensorboard);
  const pause = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => pause.abort(signal));

  let written: Run['bestWeights'];
  async function saveBest(run: Run): Promise<void> {
    if (run.bestWeights !== written) await writeAtomically(output, writeModel(bestModel(run)!));
    written = run.bestWeights;
  }
  report.begin(name);
  const { end, run } = await train(start, {
    backend: name,
    open: (chosen) => createBackend(chosen, nodePlatform.gpu),
    signal: pause.signal,
    onProgress: (progress, secondsLeft) => report.update(progress, secondsLeft),
    onFallback: (fault) => report.say(`Going on from the last checkpoint, on the CPU. ${fault}`),
    async onCheckpoint(saved) {
      await writeAtomically(checkpoint, writeCheckpoint(saved));
      await saveBest(saved);
    },
  }).finally(() => report.close());
  await saveBest(run);

  const kept = written
    ? `${output} holds the best model so far: ${report.summary(run)}.`
    : 'No epoch had finished.';
  if (end === 'paused') {
    warn(`Paused at step ${run.progress.step}. ${kept} Repeat the command to resume from ${checkpoint}.`);
    process.exitCode = pause.signal.reason === 'SIGINT' ? 130 : 143;
    return;
  }
  await rm(checkpoint, { force: true });
  if (end === 'diverged') {
    const lower = Number(Math.min(run.plan.settings.rate / 10, 0.005).toPrecision(2));
    throw new Error(
      `The loss diverged, so training stopped. Try a lower rate, such as --rate ${lower}. ${kept}`,
    );
  }
  console.log(harmless(`Wrote ${output}: ${report.summary(run)}`));
}

async function checkOutput(output: string, inputs: (string | undefined)[]): Promise<void> {
  const find = (path = '') => stat(path).catch(() => undefined);
  const existing = await find(output);
  if (existing && !existing.isFile())
    throw new Error(`${output} is not a file. Name the model file to write with -o.`);
  for (const input of await Promise.all(inputs.map(find))) {
    if (input && input.ino === existing?.ino && input.dev === existing.dev) {
      throw new Error(`${output} is one of the inputs. Name another file with -o.`);
    }
  }
}

async function unfinishedRun(checkpoint: string, source: string): Promise<Run | undefined> {
  let run: Run;
  try {
    run = readCheckpoint(await readFile(checkpoint));
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new Error(`Cannot resume from ${checkpoint}: ${messageOf(cause)} --restart discards it.`, {
      cause,
    });
  }
  if (run.progress.step === 0) return undefined;
  if (run.plan.source === source) return run;
  throw new Error(
    `${checkpoint} holds an unfinished run with other text or options. Repeat that command to resume it, or add --restart to discard it.`,
  );
}

/** Whenever the process dies, `path` holds either its old bytes or all the new ones. */
async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  const draft = `${path}.partial`;
  try {
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    const isMissing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Error(`Cannot write ${path}: ${isMissing ? 'there is no such folder' : messageOf(cause)}`, {
      cause,
    });
  }
}
