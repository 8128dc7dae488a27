import type { BackendName } from './backends/backend.ts';
import type { BackendChoice, GpuSource } from './backends/select.ts';
import { parseDictionary } from './formats/dictionary.ts';
import { tagTexts } from './document/pipeline.ts';
import { Engine } from './engine/engine.ts';
import type { DictionaryEntry, Entity, ExplainOptions, Lattice } from './engine/types.ts';
import { BUNDLED_MODELS, isBundled, type ModelSource } from './model/bundled.ts';
import { readModel } from './model/file.ts';
import type { Model } from './model/model.ts';

export interface TaggerOptions {
  /** `ner` by default. */
  model?: ModelSource;
  /** `auto` by default. */
  backend?: BackendChoice;
}

export interface TagOptions {
  /** Whether to split the text into sentences first; true by default. */
  split?: boolean;
  /** Whether a sentence runs on over a single line break, as in text copied from a PDF. */
  joinLines?: boolean;
  /** Entries, or the text of a dictionary file. An array is indexed once, so do not change it after use. */
  dictionary?: readonly DictionaryEntry[] | string;
  signal?: AbortSignal;
  /** Counts characters. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface Tagger {
  /** The backend that runs now. After a fault on the GPU it is `wasm`. */
  readonly backend: BackendName;
  tag(text: string, options?: TagOptions): Promise<{ entities: Entity[] }>;
  explain(sentence: string, options?: ExplainOptions): Promise<Lattice>;
  dispose(): void;
}

/** What differs between a browser and Node. */
export interface Platform {
  read(location: string | URL): Promise<Uint8Array>;
  gpu: GpuSource;
}

export async function fetchModel(platform: Platform, source: ModelSource = 'ner'): Promise<Model> {
  if (typeof source === 'string' || source instanceof URL) {
    return readModel(await platform.read(isBundled(source) ? BUNDLED_MODELS[source]() : source));
  }
  // A copy, so that the caller may reuse its bytes.
  return readModel(new Uint8Array(ArrayBuffer.isView(source) ? source : new Uint8Array(source)));
}

export async function createTaggerOn(
  platform: Platform,
  { model, backend }: TaggerOptions = {},
): Promise<Tagger> {
  const engine = await Engine.open(await fetchModel(platform, model), { backend, gpu: platform.gpu });
  return {
    get backend() {
      return engine.backend.name;
    },
    async tag(text, { dictionary, signal, onProgress, ...options } = {}) {
      const [entities] = await tagTexts(
        engine,
        [checkText(text)],
        {
          ...options,
          dictionary: entriesOf(dictionary),
        },
        { signal, onProgress },
      );
      return { entities: entities! };
    },
    explain: async (sentence, options) => engine.explain(checkText(sentence), options),
    dispose: () => engine.dispose(),
  };
}

function checkText(text: unknown): string {
  if (typeof text !== 'string') throw new TypeError(`Expected the text as a string, got ${typeof text}.`);
  return text;
}

function entriesOf(dictionary: TagOptions['dictionary']): readonly DictionaryEntry[] | undefined {
  if (typeof dictionary !== 'string') {
    if (dictionary === undefined || Array.isArray(dictionary)) return dictionary;
    throw new TypeError('Expected the dictionary as an array of { text, type }, or as the text of a file.');
  }
  const { entries, problems } = parseDictionary(dictionary);
  for (const { line, cause } of problems)
    throw new Error(`Line ${line} of the dictionary cannot be read: ${cause}.`);
  return entries;
}
