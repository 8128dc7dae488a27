import type { Endpoint, Remote } from 'comlink';
import type { BackendChoice, BackendStatus, GpuSource } from '../backends/select.ts';
import type { ModelInfo } from '../model/info.ts';
import type { Model } from '../model/model.ts';
import { connectTo, exposeApi } from '../workers.ts';
import { Engine } from './engine.ts';
import { problems } from './problems.ts';
import type { ExplainOptions, Lattice, Sentence, SentenceOptions, TaggedSentence } from './types.ts';

/** A browser's worker or Node's, whose script calls `serveEngine`. */
export interface Thread {
  endpoint: Endpoint;
  onCrash(listener: (cause: string) => void): void;
  /** Node waits for a thread only while it is busy. */
  setBusy?(isBusy: boolean): void;
  end(): void;
}

function engineApi(gpu: GpuSource) {
  let engine: Engine;
  let dictionary: SentenceOptions['dictionary'];
  const answer = <Result>(result: Result) => ({ result, backend: engine.backend });
  return {
    async open(model: Model, backend?: BackendChoice) {
      engine = await Engine.open(model, { backend, gpu });
      return answer(engine.info);
    },
    setDictionary: (entries: typeof dictionary) => void (dictionary = entries),
    tagSentences: (sentences: readonly Sentence[], options: SentenceOptions) =>
      engine.tagSentences(sentences, { ...options, dictionary }).then(answer),
    explain: (text: string, options: ExplainOptions) =>
      engine.explain(text, { ...options, dictionary }).then(answer),
  };
}

type Api = Remote<ReturnType<typeof engineApi>>;

export function serveEngine(gpu: GpuSource, endpoint?: Endpoint): void {
  exposeApi(engineApi(gpu), endpoint);
}

/** An engine on another thread. Its calls settle even if the thread dies. */
export class RemoteEngine {
  info!: ModelInfo;
  backend!: BackendStatus;

  private readonly api: Api;
  private readonly waiting = new Set<(error: Error) => void>();
  private dictionary: SentenceOptions['dictionary'];
  private ended: Error | undefined;

  private constructor(private readonly thread: Thread) {
    this.api = connectTo(thread.endpoint);
    thread.onCrash((cause) => this.end(problems.error('workerCrashed', { cause })));
  }

  static async open(thread: Thread, model: Model, backend?: BackendChoice): Promise<RemoteEngine> {
    const engine = new RemoteEngine(thread);
    try {
      engine.info = await engine.call((api) => api.open(model, backend));
    } catch (error) {
      engine.dispose();
      throw error;
    }
    return engine;
  }

  tagSentences(sentences: readonly Sentence[], options: SentenceOptions = {}): Promise<TaggedSentence[]> {
    return this.call((api) => api.tagSentences(sentences, this.withoutDictionary(options)));
  }

  explain(text: string, options: ExplainOptions = {}): Promise<Lattice> {
    return this.call((api) => api.explain(text, this.withoutDictionary(options)));
  }

  dispose(): void {
    this.end(problems.error('disposed'));
  }

  /** A dictionary is large and must be indexed, so it crosses only when it changes. Messages keep their order. */
  private withoutDictionary<Options extends SentenceOptions>(options: Options): Options {
    if (options.dictionary !== this.dictionary)
      void this.api.setDictionary((this.dictionary = options.dictionary));
    return { ...options, dictionary: undefined };
  }

  private call<Result>(
    send: (api: Api) => Promise<{ result: Result; backend: BackendStatus }>,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.waiting.add(reject);
      this.thread.setBusy?.(true);
      send(this.api)
        .then(({ result, backend }) => {
          this.backend = backend;
          resolve(result);
        }, reject)
        .finally(() => {
          this.waiting.delete(reject);
          this.thread.setBusy?.(this.waiting.size > 0);
        });
    });
  }

  private end(error: Error): void {
    this.ended ??= error;
    this.thread.end();
    for (const reject of this.waiting) reject(this.ended);
    this.waiting.clear();
  }
}
