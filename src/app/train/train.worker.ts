import type { BackendChoice } from '../../backends/select.ts';
import { tagTexts } from '../../document/pipeline.ts';
import { Engine } from '../../engine/engine.ts';
import type { Problem } from '../../errors.ts';
import { readModel } from '../../model/file.ts';
import { rowsOf } from '../../model/matrix.ts';
import type { Model } from '../../model/model.ts';
import { readCheckpoint } from '../../train/checkpoint.ts';
import { readTrainingFiles } from '../../train/data/files.ts';
import { reviewedSentences } from '../../train/data/reviewed.ts';
import type { TrainingText } from '../../train/data/sentences.ts';
import { trainModel } from '../../train/index.ts';
import type { End } from '../../train/loop.ts';
import { noticesOf, planRun } from '../../train/plan.ts';
import { resultOf, type TrainedModel } from '../../train/result.ts';
import { currentModel, hasF1, type Run, stepsPerEpoch } from '../../train/run.ts';
import { readWord2vec } from '../../train/start/word2vec.ts';
import { exposeApi } from '../../workers.ts';
import type { Command, Job, Update } from './protocol.ts';

const SECONDS_BETWEEN_SNAPSHOTS = 2;

const pause = new AbortController();
const bytesOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** Safari cannot iterate over a stream. */
async function* chunksOf(file: Blob): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += 2 ** 22) yield bytesOf(file.slice(at, at + 2 ** 22));
}

async function newRun(job: Job, onNotice: (notice: Problem) => void): Promise<Run> {
  const { name, documents, files = [], dev, encoding, embeddings, options, onlyMyTypes, float32 } = job;
  const base = job.base && { ...readModel(await bytesOf(job.base.file)), name: job.base.name };
  const sourceOf = (file: File) => ({ name: file.name, bytes: file });
  const read = await readTrainingFiles(
    { train: files.map(sourceOf), dev: dev && [sourceOf(dev)], base, readOptions: { encoding } },
    onNotice,
  );
  const renames = new Map<string | null, string>(Object.entries(job.renames));
  const renamed = (text: TrainingText): TrainingText => ({
    ...text,
    spans: text.spans.map((span) => ({ ...span, type: renames.get(span.type) ?? span.type })),
  });
  const run = await planRun({
    name,
    train: [...documents.flatMap(reviewedSentences), ...read.train].map(renamed),
    dev: read.dev?.map(renamed),
    base,
    embeddings: embeddings && (await readWord2vec(chunksOf(embeddings), embeddings.name)),
    options,
    onlyMyTypes,
    float32,
  });
  const lookalikes = run.plan.lookalikes.filter(({ type }) => !renames.has(type));
  return { ...run, plan: { ...run.plan, lookalikes } };
}

function progressOf(run: Run): Update {
  const { tags, crf } = currentModel(run);
  const transitions = rowsOf(crf.transitions).map((row) => [...row]);
  return { progress: run.progress, crf: { tags, transitions, start: [...crf.start], end: [...crf.end] } };
}

async function tagSample(model: Model, step: number, texts: string[]): Promise<Update> {
  if (texts.length === 0) return {};
  const engine = await Engine.open(model, { backend: 'wasm' });
  const entities = await tagTexts(engine, texts).finally(() => engine.dispose());
  return { sample: { step, texts: texts.map((text, i) => ({ text, entities: entities[i]! })) } };
}

async function endOf(run: Run, trained: TrainedModel | undefined, sample: string[]): Promise<Update> {
  return {
    ...progressOf(run),
    ...(await tagSample(trained ? readModel(trained.file) : currentModel(run), run.progress.step, sample)),
    trained: trained && { file: new Blob([trained.file]), report: trained.report },
  };
}

export interface Surroundings {
  choice: BackendChoice;
  sample: string[];
  /** The texts in which the report lists what changed. */
  documents: string[];
  /** Whether a run that is only shown has ended, and so has a model. */
  hasEnded: boolean;
}

/** A worker does one stretch of one run, so ending it frees everything. */
const api = {
  async work(
    from: Job | Blob,
    command: Command,
    { choice, sample, documents, hasEnded }: Surroundings,
    report: (update: Update) => Promise<void>,
  ): Promise<End | undefined> {
    const notices: Problem[] = [];
    const start =
      from instanceof Blob
        ? readCheckpoint(await bytesOf(from))
        : await newRun(from, (notice) => notices.push(notice));
    const { plan, model, sentences } = start;
    const [question] = plan.lookalikes;
    if (question) return void (await report({ question: { ...question, model: plan.base! } }));

    const counts = { train: sentences.train.length, dev: sentences.dev.length, steps: stepsPerEpoch(start) };
    await report({
      outline: { name: model.name, plan, counts, hasF1: hasF1(start) },
      notices,
      ...progressOf(start),
    });
    if (command === 'show') {
      const trained = hasEnded ? await resultOf(start, documents) : undefined;
      return void (await report({ ...(await endOf(start, trained, sample)), notices: noticesOf(start) }));
    }

    const tagAt = (run: Run) => tagSample(currentModel(run), run.progress.step, sample);
    const { end, run, trained } = await trainModel(start, {
      backend: choice,
      documents,
      signal: pause.signal,
      finishNow: command === 'finish',
      snapshotSeconds: SECONDS_BETWEEN_SNAPSHOTS,
      onStart: async (_, backend) => report({ backend, ...(await tagAt(start)) }),
      onProgress: (progress, secondsLeft) => void report({ progress, secondsLeft }),
      onNotice(notice) {
        notices.push(notice);
        void report({ notices, ...(notice.code === 'train.gpuFailed' && { backend: 'wasm' }) });
      },
      onSnapshot: async (snapshot, endsEpoch) =>
        report({ ...progressOf(snapshot), ...(endsEpoch && (await tagAt(snapshot))) }),
      onCheckpoint: (bytes) => report({ checkpoint: new Blob([bytes]) }),
    });
    await report(await endOf(run, trained, sample));
    return end;
  },
  pause: () => pause.abort(),
};

export type TrainingApi = typeof api;

exposeApi(api);
