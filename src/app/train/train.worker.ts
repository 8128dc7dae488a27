import { exposeApi } from '../../workers.ts';
import type { BackendChoice } from '../../backends/select.ts';
import { readLabelled } from '../../formats/labelled/index.ts';
import { parseOptionsFor } from '../../formats/labelled/tokens.ts';
import { tagTexts } from '../../document/pipeline.ts';
import { Engine } from '../../engine/engine.ts';
import { readModel } from '../../model/file.ts';
import { rowsOf } from '../../model/matrix.ts';
import { readCheckpoint } from '../../train/checkpoint.ts';
import { trainModel } from '../../train/index.ts';
import { planRun } from '../../train/plan.ts';
import { resultOf } from '../../train/result.ts';
import { currentModel, type Run, stepsPerEpoch } from '../../train/run.ts';
import { readWord2vec } from '../../train/start/word2vec.ts';
import type { Command, End, Job, Update } from './protocol.ts';

const SECONDS_BETWEEN_LOOKS = 1.5;

const pause = new AbortController();
const bytesOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** Safari cannot iterate over a stream. */
async function* chunksOf(file: Blob): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += 2 ** 22) yield bytesOf(file.slice(at, at + 2 ** 22));
}

async function newRun({ name, texts, files, dev, encoding, embeddings, options, ...job }: Job): Promise<Run> {
  const base = job.base && readModel(job.base);
  const read = async (file: File) =>
    readLabelled(await bytesOf(file), file.name, { encoding, ...(base && parseOptionsFor(base)) });
  return planRun({
    name,
    train: texts.concat(...(await Promise.all(files.map(read)))),
    dev: dev && (await read(dev)),
    base,
    embeddings: embeddings && (await readWord2vec(chunksOf(embeddings), embeddings.name)),
    options,
  });
}

function look(run: Run): Update {
  const { tags, crf } = currentModel(run);
  const transitions = rowsOf(crf.transitions).map((row) => [...row]);
  return { progress: run.progress, crf: { tags, transitions, start: [...crf.start], end: [...crf.end] } };
}

async function tagSample(run: Run, texts: string[]): Promise<Update> {
  const engine = await Engine.open(currentModel(run), { backend: 'wasm' });
  const entities = await tagTexts(engine, texts).finally(() => engine.dispose());
  return {
    sample: { step: run.progress.step, texts: texts.map((text, i) => ({ text, entities: entities[i]! })) },
  };
}

/** A worker does one stretch of one run, so ending it frees everything. */
const api = {
  async work(
    from: Job | Blob,
    command: Command,
    { choice, sample }: { choice: BackendChoice; sample: string[] },
    report: (update: Update) => Promise<void>,
  ): Promise<End | undefined> {
    const start = from instanceof Blob ? readCheckpoint(await bytesOf(from)) : await newRun(from);
    const { plan, model, sentences } = start;
    const counts = { train: sentences.train.length, dev: sentences.dev.length, steps: stepsPerEpoch(start) };
    await report({
      outline: { name: model.name, plan, counts },
      ...look(start),
      ...(await tagSample(start, sample)),
    });
    if (command === 'show') {
      const shown = await resultOf(start, []);
      return void (await report({ best: shown && new Blob([shown.file]) }));
    }
    const { end, run, trained } = await trainModel(start, {
      backend: choice,
      documents: [],
      signal: pause.signal,
      finishNow: command === 'finish',
      snapshotSeconds: SECONDS_BETWEEN_LOOKS,
      onStart: (_, backend) => report({ backend }),
      onProgress: (progress, secondsLeft) => void report({ progress, secondsLeft }),
      onNotice: ({ code, message }) =>
        void (code === 'train.gpuFailed' && report({ backend: 'wasm', fault: message })),
      onSnapshot: async (saved, endsEpoch) =>
        report({ ...look(saved), ...(endsEpoch && (await tagSample(saved, sample))) }),
      onCheckpoint: (bytes) => report({ checkpoint: new Blob([bytes]) }),
    });
    await report({ ...look(run), best: trained && new Blob([trained.file]) });
    return end;
  },
  pause: () => pause.abort(),
};

export type TrainingApi = typeof api;

exposeApi(api);
