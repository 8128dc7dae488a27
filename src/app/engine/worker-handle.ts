import { proxy, type Remote } from 'comlink';
import type { BackendChoice, BackendStatus } from '../../backends/select.ts';
import type { TuningStore } from '../../engine/tuning.ts';
import type { SentenceOptions } from '../../engine/types.ts';
import type { ModelInfo } from '../../model/info.ts';
import { keepRecord, storedSetting } from '../storage/records.ts';
import { Connection } from './connection.ts';
import type { EngineApi } from './engine.worker.ts';
import workerUrl from './engine.worker.ts?worker&url';

export interface EngineSetup {
  file: Blob;
  backend: BackendChoice;
  onFallback: (status: BackendStatus) => void;
}

const storedTunings: TuningStore = {
  get: async (key) => storedSetting(`tuning:${key}`),
  set: async (key, tuning) => keepRecord(`setting:tuning:${key}`, tuning),
};

/** The page's handle on one engine worker. Its calls wait for the model to open. */
export class WorkerHandle extends Connection<EngineApi> {
  readonly opened: Promise<{ model: ModelInfo; backend: BackendStatus }>;
  /** The calls that have not been answered. */
  load = 0;

  private isOpen = false;
  private options: SentenceOptions | undefined;

  constructor({ file, backend, onFallback }: EngineSetup) {
    super(workerUrl);
    this.opened = super.call((remote) => remote.open(file, backend, proxy(onFallback), proxy(storedTunings)));
  }

  override async call<T>(job: (remote: Remote<EngineApi>) => Promise<T>): Promise<T> {
    this.load++;
    try {
      if (!this.isOpen) await this.opened;
      this.isOpen = true;
      return await super.call(job);
    } finally {
      this.load--;
    }
  }

  /** The options to send with a call: none if the worker has them from the last one. */
  unsent(options: SentenceOptions): SentenceOptions | undefined {
    return options === this.options ? undefined : (this.options = options);
  }
}
