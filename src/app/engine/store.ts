import { create } from 'zustand';
import type { SentenceTagger } from '../../document/pipeline.ts';
import { BACKEND_NAMES } from '../../backends/backend.ts';
import type { BackendChoice, BackendStatus } from '../../backends/select.ts';
import type {
  ExplainOptions,
  Lattice,
  Sentence,
  SentenceOptions,
  TaggedSentence,
} from '../../engine/types.ts';
import { inFile } from '../../errors.ts';
import type { BundledName } from '../../model/bundled.ts';
import { downloadModel } from '../../model/download.ts';
import type { ModelInfo } from '../../model/info.ts';
import { LIMITS } from '../../model/model.ts';
import { modelProblems } from '../../model/problems.ts';
import type { WorkerHandle } from './worker-handle.ts';
import { Pool } from './pool.ts';

export type { ModelInfo };
export type PageModelSource = BundledName | Uint8Array | Blob;

export interface EngineState {
  model?: ModelInfo;
  backend?: BackendStatus;
  choice: BackendChoice;
  /** Present while a model downloads or opens. `total` is 0 when it is not known. */
  loading?: { loaded: number; total: number };
  /** Changes whenever the same text could give another result. */
  generation: number;
}

const requested = new URLSearchParams(globalThis.location?.search).get('backend');

export const useEngine = create<EngineState>(() => ({
  choice: BACKEND_NAMES.find((name) => name === requested) ?? 'auto',
  generation: 0,
}));

const NO_OPTIONS: SentenceOptions = {};
/** Less text than this is not worth starting another worker for. */
const BULK_CHARACTERS = 1000;

let pool: Pool | undefined;
let swaps: Promise<unknown> = Promise.resolve();
const requests = { issued: 0, applied: 0, pending: 0 };

/** Switches to a model. If it cannot be read, this rejects with the cause and the working model stays. */
export async function loadModel(source: PageModelSource): Promise<void> {
  const request = ++requests.issued;
  requests.pending++;
  useEngine.setState({ loading: { loaded: 0, total: 0 } });
  try {
    const file = await fileOf(source, (loading) => useEngine.setState({ loading }));
    await inTurn(async () => {
      if (request < requests.applied) return; // a later choice overtook this download
      await swapTo(file).catch((cause: unknown) => {
        throw typeof source === 'string' ? inFile(`${source}.safetensors`, cause) : cause;
      });
      requests.applied = request;
    });
  } finally {
    if (--requests.pending === 0) useEngine.setState({ loading: undefined });
  }
}

export function chooseBackend(choice: BackendChoice): Promise<void> {
  useEngine.setState({ choice });
  return inTurn(async () => pool && swapTo(pool.file));
}

export function tagSentences(
  sentences: readonly Sentence[],
  options = NO_OPTIONS,
): Promise<TaggedSentence[]> {
  const bulk = sentences.reduce((size, { text }) => size + text.length, 0) >= BULK_CHARACTERS;
  return run(
    (worker) => worker.call((remote) => remote.tagSentences(sentences, worker.unsent(options))),
    bulk,
  );
}

/** `shared` is what the text is tagged with, which a worker keeps between calls. */
export function explain(text: string, own: ExplainOptions, shared = NO_OPTIONS): Promise<Lattice> {
  return run((worker) => worker.call((remote) => remote.explain(text, own, worker.unsent(shared))));
}

/** How many calls of `tagSentences` to keep in flight. */
export function parallelism(): number {
  return Math.max(2, pool?.size ?? 1);
}

export async function currentModelFile(): Promise<Blob> {
  return (await currentPool()).file;
}

export async function currentModelBytes(): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await currentModelFile()).arrayBuffer());
}

/** Runs a job with a second model, and leaves the current one alone. */
export async function withOtherModel<Result>(
  source: PageModelSource,
  job: (tagger: SentenceTagger) => Promise<Result>,
): Promise<Result> {
  const other = await Pool.open({
    file: await fileOf(source),
    backend: useEngine.getState().choice,
    onFallback() {},
  });
  return job({
    info: other.model,
    tagSentences: (sentences, options) =>
      other.run((worker) => worker.call((remote) => remote.tagSentences(sentences, options))),
  }).finally(() => other.close());
}

export async function fileOf(
  source: PageModelSource,
  onProgress?: Parameters<typeof downloadModel>[1],
): Promise<Blob> {
  const content =
    typeof source === 'string' ? await downloadModel(`models/${source}.safetensors`, onProgress) : source;
  const size = content instanceof Blob ? content.size : content.length;
  if (size > LIMITS.fileBytes) throw modelProblems.error('overLimit');
  // A dropped File is copied, since it stops being readable once it changes on disk.
  return new Blob([content instanceof File ? await content.arrayBuffer() : (content as BlobPart)]);
}

function inTurn(swap: () => Promise<void>): Promise<void> {
  const done = swaps.then(swap);
  swaps = done.catch(() => {}); // the caller reports it
  return done;
}

async function swapTo(file: Blob): Promise<void> {
  const onFallback = (backend: BackendStatus): void => useEngine.setState({ backend });
  const next = await Pool.open({ file, backend: useEngine.getState().choice, onFallback });
  pool?.close();
  pool = next;
  useEngine.setState(({ generation }) => ({
    model: next.model,
    backend: next.backend,
    generation: generation + 1,
  }));
}

async function currentPool(): Promise<Pool> {
  while (!pool) {
    await new Promise<void>((resolve) => {
      const unsubscribe = useEngine.subscribe(() => resolve(unsubscribe()));
    });
  }
  return pool;
}

/** A job that a swap cuts short runs again on the new model, so no answer comes from an old one. */
async function run<T>(job: (worker: WorkerHandle) => Promise<T>, bulk?: boolean): Promise<T> {
  for (;;) {
    // With no wait, the worker has the job before the page is drawn again.
    const used = pool ?? (await currentPool());
    if (used.closed) continue;
    try {
      return await used.run(job, bulk);
    } catch (error) {
      if (!used.closed) throw error;
    }
  }
}
