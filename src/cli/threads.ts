import { setImmediate } from 'node:timers/promises';
import type { SentenceTagger } from '../document/pipeline.ts';
import type { Engine } from '../engine/engine.ts';
import { RemoteEngine } from '../engine/remote.ts';
import type { Sentence, SentenceOptions, TaggedSentence } from '../engine/types.ts';
import { nodePlatform } from '../library/node-platform.ts';
import type { ModelInfo } from '../model/info.ts';

/** About what one thread tags in the time that another takes to start. */
const CHARACTERS_A_THREAD = 30_000;
/** About one batch: the main thread is soon free to read and write again, and all threads finish together. */
const SLICE_CHARACTERS = 4000;
/** So many slices wait at a worker, which then has work while the main thread is busy. */
const SEATS_A_WORKER = 3;

/** The right to give a thread one slice. */
type Seat = (sentences: readonly Sentence[], options: SentenceOptions) => Promise<TaggedSentence[]>;

/** Spreads an engine's work over its own thread and over workers, which start as the text grows. */
export class ThreadPool implements SentenceTagger {
  readonly info: ModelInfo;
  readonly parallelism: number;
  private readonly workers: Promise<RemoteEngine>[] = [];
  private readonly freeSeats: Seat[];
  private readonly queue: ((seat: Seat) => void)[] = [];
  private characters = 0;

  constructor(
    private readonly engine: Engine,
    private readonly size: number,
  ) {
    this.info = engine.info;
    this.parallelism = size + 1;
    // The pause lets the workers' answers in.
    this.freeSeats = [(...job) => setImmediate().then(() => engine.tagSentences(...job))];
  }

  async tagSentences(sentences: readonly Sentence[], options: SentenceOptions): Promise<TaggedSentence[]> {
    for (const { text } of sentences) this.characters += text.length;
    while (this.workers.length + 1 < Math.min(this.size, this.characters / CHARACTERS_A_THREAD))
      this.addWorker();

    const results = new Array<TaggedSentence>(sentences.length);
    await Promise.all(
      slicesOf(sentences).map(async (indices) => {
        const seat = this.freeSeats.pop() ?? (await new Promise<Seat>((take) => this.queue.push(take)));
        const slice = indices.map((index) => sentences[index]!);
        const tagged = await seat(slice, options).finally(() => this.free(seat));
        indices.forEach((index, n) => (results[index] = tagged[n]!));
      }),
    );
    return results;
  }

  dispose(): void {
    this.queue.length = 0;
    for (const worker of this.workers) worker.then((remote) => remote.dispose()).catch(() => {});
  }

  private free(seat: Seat): void {
    if (this.queue.length > 0) this.queue.shift()!(seat);
    else this.freeSeats.push(seat);
  }

  /** No slice waits for a worker to start. If it cannot, the first one that it gets reports why. */
  private addWorker(): void {
    const { model, backend } = this.engine;
    const worker = RemoteEngine.open(nodePlatform.startThread(), model, backend.name);
    const offerSeats = (): void => {
      for (let seat = 0; seat < SEATS_A_WORKER; seat++)
        this.free(async (...job) => (await worker).tagSentences(...job));
    };
    worker.then(offerSeats, offerSeats);
    this.workers.push(worker);
  }
}

/** The sentences' indices, in groups of similar lengths. */
function slicesOf(sentences: readonly Sentence[]): number[][] {
  const lengths = sentences.map(({ text }) => text.length);
  const slices: number[][] = [];
  let room = 0;
  for (const index of [...lengths.keys()].sort((a, b) => lengths[b]! - lengths[a]!)) {
    if (slices.length === 0 || lengths[index]! > room) {
      slices.push([]);
      room = SLICE_CHARACTERS;
    }
    slices.at(-1)!.push(index);
    room -= lengths[index]!;
  }
  return slices;
}
