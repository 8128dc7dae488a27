import { strFromU8, unzipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import type { SentenceTagger } from '../../src/document/pipeline.ts';
import { Engine } from '../../src/engine/engine.ts';
import { type MaskedBatch, maskFiles, type MaskOptions } from '../../src/mask/index.ts';
import { lookupModel } from './lookup-model.ts';

export const fixture = (name: string) => readFileSync(`tests/fixtures/masking/${name}`);

/** Every name and number in the Word and Excel fixtures, as their packages spell it. */
export const SECRETS =
  /王芳|李明|赵敏|张伟|张强|刘洋|来春梅|昆明|青年路|301室|1990|wangfang|liming|zhaomin|wáng|"ZM"|%E7%8E%8B|1[3]\d00 ?1 ?3 ?\d000|139 0013|19491231|6234 5678/;

/** A model that finds no one, so that a test shows what the rest of masking does. */
export const blindTagger = () => Engine.open(lookupModel({}), { backend: 'wasm' });

export const DICTIONARY = [
  ...['王芳', '李明', '张伟', '张强', '刘洋'].map((text) => ({ text, type: 'PER' })),
  ...['昆明市', '青年路'].map((text) => ({ text, type: 'LOC' })),
  { text: '微软', type: 'ORG' },
];

export async function copiesOf(batch: MaskedBatch) {
  const copies: Record<string, Uint8Array> = {};
  for await (const copy of batch.copies()) {
    if ('failure' in copy) throw new Error(copy.failure.message);
    copies[copy.path] = copy.bytes;
  }
  return copies;
}

export async function mask(
  tagger: SentenceTagger,
  files: Record<string, string | Uint8Array>,
  options?: MaskOptions & { encoding?: string },
) {
  const originals = Object.entries(files).map(([name, content]) => ({
    name,
    bytes: Buffer.from(content),
    encoding: options?.encoding,
  }));
  const batch = await maskFiles(tagger, originals, options);
  const copies = await copiesOf(batch);
  const texts = Object.fromEntries(
    Object.entries(copies).map(([path, bytes]) => [path, Buffer.from(bytes).toString()]),
  );
  return {
    batch,
    copies,
    texts,
    notices: batch.survey.files.flatMap(({ notices }) => notices.map(({ message }) => message)),
  };
}

/** A package's parts, each as text. */
export function partsOf(bytes: Uint8Array) {
  return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, part]) => [path, strFromU8(part)]));
}

/** The parts that hold a secret, in their markup or in their text with the markup taken out. */
export function leaksIn(bytes: Uint8Array) {
  return Object.entries(partsOf(bytes)).flatMap(([path, part]) => {
    const [secret] = SECRETS.exec(`${part}\n${part.replace(/<[^>]*>/g, '')}`) ?? [];
    return secret ? `${path}: ${secret}` : [];
  });
}

export type Guess = [before: string, name: string, type: string, probability: number];

/** Finds each name only after the given text, with the given probability. */
export function guessingTagger(info: SentenceTagger['info'], guesses: Guess[]): SentenceTagger {
  return {
    info,
    async tagSentences(sentences) {
      return sentences.map(({ text }) => {
        const found = guesses.flatMap(([before, name, type, probability]) => {
          const at = text.indexOf(before + name);
          const start = [...(text.slice(0, at) + before)].length;
          return at < 0 ? [] : { start, end: start + [...name].length, type, text: name, probability };
        });
        found.sort((a, b) => a.start - b.start);
        return {
          entities: found
            .filter(({ probability }) => probability > 0.5)
            .map((name) => ({ ...name, confidence: name.probability, source: 'model' as const })),
          probabilities: found.flatMap((name) =>
            [...name.text].map((_, i) => ({ ...name, start: name.start + i, end: name.start + i + 1 })),
          ),
          tokenCount: text.length,
          unknown: [],
          dictionaryHits: [],
        };
      });
    },
  };
}
