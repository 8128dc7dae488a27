import type { TaggingOptions } from '../document/options.ts';
import { tagAll, tagTexts } from '../document/pipeline.ts';
import { Engine } from '../engine/engine.ts';
import { RemoteEngine } from '../engine/remote.ts';
import type { Control } from '../engine/tag.ts';
import {
  arrayOf,
  check,
  checkCorrections,
  checkOptions,
  createDictionaryReader,
  EXPLAIN_OPTIONS,
  isObject,
  STRING,
  TAG_OPTIONS,
  TAGGER_OPTIONS,
} from './arguments.ts';
import { fetchModel, type Platform } from './platform.ts';
import type { Tagger, TaggerOptions, TagOptions } from './types.ts';

const TEXTS = arrayOf(STRING[0], 'strings');
const PASSAGES = arrayOf(
  (passage) => isObject(passage) && typeof passage.text === 'string' && isObject(passage.origin),
  'passages from zhuanming/files',
);

export async function createTaggerOn(platform: Platform, options: TaggerOptions = {}): Promise<Tagger> {
  const named = typeof options === 'string' ? `'${options}'` : '…';
  checkOptions('createTagger', options, TAGGER_OPTIONS, `Write createTagger({ model: ${named} }).`);
  const model = await fetchModel(platform, options.model);
  const engine = options.worker
    ? await RemoteEngine.open(platform.startThread(), model, options.backend)
    : await Engine.open(model, { backend: options.backend, gpu: platform.gpu });
  const entriesOf = createDictionaryReader();

  function argumentsOf(call: string, options: TagOptions = {}): [TaggingOptions, Control] {
    checkOptions(call, options, TAG_OPTIONS);
    const { dictionary, signal, onProgress, ...tagging } = options;
    return [
      { ...tagging, dictionary: entriesOf(dictionary) },
      { signal, onProgress },
    ];
  }

  return {
    get backend() {
      return engine.backend.name;
    },
    model: structuredClone(engine.info),
    async tag(text, options) {
      check('the text', text, STRING, Array.isArray(text) ? 'For several texts, call tagMany.' : '');
      const [entities] = await tagTexts(engine, [text], ...argumentsOf('tag', options));
      return { entities: entities! };
    },
    async tagMany(texts, options) {
      check('the texts', texts, TEXTS, typeof texts === 'string' ? 'For one text, call tag.' : '');
      const tagged = await tagTexts(engine, texts, ...argumentsOf('tagMany', options));
      return tagged.map((entities) => ({ entities }));
    },
    async tagPassages(passages, options) {
      check('the passages', passages, PASSAGES);
      for (const { text, corrections } of passages) checkCorrections(text, corrections);
      return tagAll(engine, passages, ...argumentsOf('tagPassages', options));
    },
    async explain(sentence, options = {}) {
      check('the sentence', sentence, STRING);
      checkOptions('explain', options, EXPLAIN_OPTIONS);
      checkCorrections(sentence, options.corrections);
      return engine.explain(sentence, { ...options, dictionary: entriesOf(options.dictionary) });
    },
    dispose: () => engine.dispose(),
  };
}
