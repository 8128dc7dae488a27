import type { BackendChoice, BackendStatus } from '../../backends/select.ts';
import { Engine } from '../../engine/engine.ts';
import type { TuningStore } from '../../engine/tuning.ts';
import type { ExplainOptions, Sentence, SentenceOptions } from '../../engine/types.ts';
import { readModel } from '../../model/file.ts';
import { infoOf } from '../../model/info.ts';
import { exposeApi } from '../../workers.ts';

let engine: Engine;
/** They are sent only when they change, since the dictionary among them may be large. */
let options: SentenceOptions = {};

/** A worker runs one model on one backend for its whole life, so ending it frees everything. */
const api = {
  async open(
    file: Blob,
    backend: BackendChoice,
    onFallback: (status: BackendStatus) => void,
    tunings: TuningStore,
  ) {
    const model = readModel(new Uint8Array(await file.arrayBuffer()));
    engine = await Engine.open(model, { backend, lenient: true, onFallback, tunings });
    return { model: infoOf(model), backend: engine.backend };
  },
  tagSentences: (sentences: readonly Sentence[], changedOptions?: SentenceOptions) =>
    engine.tagSentences(sentences, (options = changedOptions ?? options)),
  explain: (text: string, own: ExplainOptions, changedOptions?: SentenceOptions) =>
    engine.explain(text, { ...(options = changedOptions ?? options), ...own }),
};

export type EngineApi = typeof api;

exposeApi(api);
