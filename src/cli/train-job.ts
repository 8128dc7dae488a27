import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { parse } from 'node:path';
import type { BackendChoice } from '../backends/select.ts';
import { messageOf } from '../errors.ts';
import { nodePlatform } from '../library/node-platform.ts';
import { fetchModel } from '../library/platform.ts';
import { writeModel } from '../model/file.ts';
import { parseTypeMap } from '../scoring/type-map.ts';
import { readCheckpoint } from '../train/checkpoint.ts';
import { readTrainingFiles } from '../train/data/files.ts';
import { divergenceOf, trainModel } from '../train/index.ts';
import type { RunRequest } from '../train/plan.ts';
import type { Run } from '../train/run.ts';
import type { Architecture, Settings } from '../train/settings.ts';
import { readWord2vec } from '../train/start/word2vec.ts';
import { labelledPaths, readWhole, totalBytes } from './input.ts';
import { Inputs } from './output.ts';
import { type InputFlags, printNotice, readOptionsOf } from './passages.ts';
import { withRemedy } from './remedies/index.ts';
import { readSettings } from './tagging.ts';
import { escapeControls, warn } from './terminal.ts';
import { TrainingLog } from './train-log.ts';
import { describeReport } from './train-report.ts';

export interface TrainOptions extends Partial<Settings & Architecture>, InputFlags {
  from?: string;
  embeddings?: string;
  corrections?: boolean;
  onlyMyTypes?: boolean;
  output: string;
  dev?: string;
  types?: string;
  backend: BackendChoice;
  float32?: boolean;
  tensorboard?: string;
  restart?: boolean;
}

/** The other options must be the same for a run to resume. So must the contents of the files. */
const OUTSIDE_THE_RECIPE = ['output', 'dev', 'types', 'backend', 'float32', 'tensorboard', 'restart'];

export async function runJob(path: string, options: TrainOptions): Promise<void> {
  const paths = {
    train: await labelledPaths([path], options.encoding),
    dev: options.dev === undefined ? undefined : await labelledPaths([options.dev], options.encoding),
  };
  const inputs = await Inputs.of([
    ...paths.train,
    ...(paths.dev ?? []),
    options.types,
    options.embeddings,
    options.from,
  ]);
  const output = await inputs.output(options.output);
  const checkpoint = await inputs.output(`${options.output}.checkpoint`);
  const start = await startOf(paths, checkpoint.path, options);

  const log = new TrainingLog(options.tensorboard);
  const pause = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => pause.abort(signal));
  const { end, run, trained } = await trainModel(start, {
    backend: options.backend,
    gpu: nodePlatform.gpu,
    signal: pause.signal,
    onStart: (planned, backend) => log.begin(planned, backend),
    onNotice: (notice) => log.say(withRemedy(notice)),
    onProgress: (progress, secondsLeft) => log.update(progress, secondsLeft),
    onCheckpoint: (bytes) => checkpoint.write(bytes),
  }).finally(() => log.close());

  if (end === 'paused') {
    warn(`Paused at step ${run.progress.step}. Repeat the command to resume from ${checkpoint.path}.`);
    process.exitCode = pause.signal.reason === 'SIGINT' ? 130 : 143;
    return;
  }
  if (trained) {
    // Only a run that finished may replace a model.
    const spare = end === 'diverged' && existsSync(output.path);
    const target = spare ? await inputs.output(`${output.path}.diverged`) : output;
    await target.write(trained.file);
    console.log(escapeControls(`Wrote ${target.path}: ${describeReport(trained.report, run).join('\n')}`));
  }
  await rm(checkpoint.path, { force: true });
  if (end === 'diverged') throw divergenceOf(run);
}

/** The unfinished run of this very command, or the request for a new one. */
async function startOf(
  paths: { train: string[]; dev?: string[] },
  checkpoint: string,
  options: TrainOptions,
): Promise<Run | RunRequest> {
  const { output, types, restart, float32, from, embeddings } = options;
  // Checkpoints spell the encoding in lower case.
  const recipe = Object.entries({ ...options, encoding: options.encoding?.toLowerCase() }).filter(
    ([name, value]) => value !== undefined && !OUTSIDE_THE_RECIPE.includes(name),
  );
  const read = (list: string[]) =>
    Promise.all(list.map(async (name) => ({ name, bytes: await readWhole(name) })));
  const files = { train: await read(paths.train), dev: paths.dev && (await read(paths.dev)) };
  const typeMap = types === undefined ? undefined : await readSettings(types);
  const base = from === undefined ? undefined : await fetchModel(nodePlatform, from);
  const source = digest(
    JSON.stringify([recipe.sort(), typeMap, ...files.train.map(({ bytes }) => bytes.length)]),
    ...[...files.train, ...(files.dev ?? [])].map(({ bytes }) => bytes),
  );
  const baseSource = base && digest(writeModel(base));

  const unfinished = restart ? undefined : await unfinishedRun(checkpoint);
  if (unfinished) {
    const refuse = (difference: string, remedy: string) =>
      new Error(
        `${checkpoint} holds an unfinished run ${difference}. ${remedy} to resume it, or add --restart to discard it.`,
      );
    if (unfinished.plan.source !== source) throw refuse('with other text or options', 'Repeat that command');
    if ((unfinished.plan.baseSource ?? baseSource) !== baseSource) {
      throw refuse(`from an earlier ${from}, which has since been replaced`, 'Put that model back');
    }
    return { ...unfinished, plan: { ...unfinished.plan, float32 } };
  }

  const texts = await readTrainingFiles(
    {
      ...files,
      base,
      corrections: options.corrections,
      typeMap: typeMap === undefined ? undefined : parseTypeMap(typeMap, types!),
      readOptions: readOptionsOf(options),
    },
    printNotice,
  );
  if (embeddings !== undefined) await totalBytes([embeddings]); // names a missing file
  return {
    name: parse(output).name,
    ...texts,
    base,
    embeddings:
      embeddings === undefined ? undefined : await readWord2vec(createReadStream(embeddings), embeddings),
    options,
    onlyMyTypes: options.onlyMyTypes,
    float32,
    source,
    baseSource,
  };
}

function digest(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

async function unfinishedRun(checkpoint: string): Promise<Run | undefined> {
  try {
    const run = readCheckpoint(await readFile(checkpoint));
    return run.progress.step > 0 ? run : undefined;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new Error(`Cannot resume from ${checkpoint}: ${messageOf(cause)} --restart discards it.`, {
      cause,
    });
  }
}
