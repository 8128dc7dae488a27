import type { BackendName } from '../backends/backend.ts';
import type { BackendChoice } from '../backends/select.ts';
import type { TaggingOptions } from '../document/options.ts';
import type { Passage } from '../document/passage.ts';
import type {
  DictionaryEntry,
  Entity,
  ExplainOptions as EngineExplainOptions,
  Lattice,
} from '../engine/types.ts';
import type { ModelSource } from '../model/bundled.ts';
import type { ModelInfo } from '../model/info.ts';

export interface TaggerOptions {
  /** `ner` by default. */
  model?: ModelSource;
  /** `auto` by default. */
  backend?: BackendChoice;
  /** Whether the model runs in a worker of its own; false by default. */
  worker?: boolean;
}

interface WithDictionary {
  /** Entries, or the text of a dictionary file. An array is indexed once, so do not change it after use. */
  dictionary?: readonly DictionaryEntry[] | string;
}

export interface TagOptions extends Omit<TaggingOptions, 'dictionary' | 'probabilityFloor'>, WithDictionary {
  signal?: AbortSignal;
  /** Counts characters. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface ExplainOptions
  extends
    Omit<EngineExplainOptions, 'dictionary' | 'probabilityFloor' | 'before' | 'after' | 'checked'>,
    WithDictionary {}

export interface Tagger {
  /** The backend that runs now. After a fault on the GPU it is `wasm`. */
  readonly backend: BackendName;
  /** Its name, types, tags, card and shape. */
  readonly model: ModelInfo;
  tag(text: string, options?: TagOptions): Promise<{ entities: Entity[] }>;
  /** Each text is a document of its own. Far faster than a call for each. */
  tagMany(texts: readonly string[], options?: TagOptions): Promise<{ entities: Entity[] }[]>;
  /** What `zhuanming/files` reads, as the command line tags it. */
  tagPassages<P extends Passage>(
    passages: readonly P[],
    options?: TagOptions,
  ): Promise<(P & { entities: Entity[] })[]>;
  explain(sentence: string, options?: ExplainOptions): Promise<Lattice>;
  dispose(): void;
}
