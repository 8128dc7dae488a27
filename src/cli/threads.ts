import type { SentenceTagger } from '../document/pipeline.ts';
import type { Engine } from '../engine/engine.ts';
import { RemoteEngine } from '../engine/remote.ts';
import type { Sentence, SentenceOptions, TaggedSentence } from '../engine/types.ts';
import { nodePlatform } from '../library/node-platform.ts';
import type { ModelInfo } from '../model/info.ts';

/** About what the main thread tags in the time that another takes to start. */
const CHARACTERS_BEFORE_THREADS = 100_000;

interface Worker {
  engine: Promise<RemoteEngine>;
  calls: number;
}

/** Spreads an engine's work over threads, which start as they are needed. The main thread reads and writes. */
export class ThreadPool implements SentenceTagger {
  readonly info: ModelInfo;
  /** Each thread's next call is already waiting when it finishes one. */
  readonly parallelism: number;
  private readonly workers: Worker[] = [];
  private characters = 0;

  constructor(
    private readonly engine: Engine,
    private readonly size: number,
  ) {
    this.info = engine.info;
    this.parallelism = 2 * size;
  }

  async tagSentences(sentences: readonly Sentence[], options: SentenceOptions): Promise<TaggedSentence[]> {
    for (const { text } of sentences) this.characters += text.length;
    if (this.characters < CHARACTERS_BEFORE_THREADS) return this.engine.tagSentences(sentences, options);
    const worker = this.leastBusy();
    worker.calls++;
    try {
      return await (await worker.engine).tagSentences(sentences, options);
    } finally {
      worker.calls--;
    }
  }

  dispose(): void {
    for (const { engine } of this.workers) engine.then((remote) => remote.dispose()).catch(() => {});
  }

  private leastBusy(): Worker {
    const [idlest] = this.workers.toSorted((a, b) => a.calls - b.calls);
    if (idlest && (idlest.calls === 0 || this.workers.length === this.size)) return idlest;
    const { model, backend } = this.engine;
    const worker = { engine: RemoteEngine.open(nodePlatform.startThread(), model, backend.name), calls: 0 };
    this.workers.push(worker);
    return worker;
  }
}
