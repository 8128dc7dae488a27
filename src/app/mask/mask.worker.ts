import { transfer } from 'comlink';
import type { SentenceTagger } from '../../document/pipeline.ts';
import type { Problem } from '../../errors.ts';
import { writeZip } from '../../formats/write/zip.ts';
import type { Original } from '../../mask/copies/open.ts';
import type { FindingsCache } from '../../mask/find/index.ts';
import { type MaskedBatch, maskFiles, type MaskOptions } from '../../mask/index.ts';
import type { Choices } from '../../mask/plan.ts';
import { Preview, type ReviewItem } from '../../mask/preview.ts';
import { columnsOf } from '../../mask/survey.ts';
import { exposeApi } from '../../workers.ts';

/** All that the page shows of a batch, but for its lines. */
export interface Overview {
  files: { name: string; path: string; lineCount: number; notices: Problem[] }[];
  failures: Problem[];
  types: readonly string[];
  columns: string[];
  nearMisses: ReviewItem[];
  masked: ReviewItem[];
}

export type Tag = (
  ...call: Parameters<SentenceTagger['tagSentences']>
) => ReturnType<SentenceTagger['tagSentences']>;

/** A worker serves one model and one dictionary, so what it has found stays true. */
const cache: FindingsCache = new Map();
let batch: MaskedBatch;
let preview: Preview;

function show(next: MaskedBatch): Overview {
  [batch, preview] = [next, new Preview(next)];
  const { files, failures } = batch.survey;
  const paths = batch.paths();
  return {
    files: files.map(({ name, notices }, i) => ({
      name,
      notices,
      path: paths[i]!,
      lineCount: preview.lineCount(i),
    })),
    failures,
    types: batch.types,
    columns: columnsOf(files.flatMap(({ sections }) => sections)),
    nearMisses: preview.nearMisses(),
    masked: preview.maskedNames(),
  };
}

const api = {
  async read(
    originals: Original[],
    options: MaskOptions,
    model: Omit<SentenceTagger, 'tagSentences'>,
    tag: Tag,
    onProgress: (share: number) => void,
  ): Promise<Overview> {
    const tagger: SentenceTagger = {
      ...model,
      // The page has the dictionary already.
      tagSentences: (sentences, { probabilityFloor }) => tag(sentences, { probabilityFloor }),
    };
    return show(
      await maskFiles(tagger, originals, options, {
        cache,
        onProgress: ({ done, total }) => onProgress(done / total),
      }),
    );
  },
  choose: (choices: Choices): Overview => show(batch.choose(choices)),
  lines: (file: number, from: number, to: number) => preview.linesOf(file, from, to),
  key: () => batch.key,

  /** One copy as it is, or several in a zip file. */
  async copies(): Promise<{ name?: string; bytes?: Uint8Array; failures: Problem[] }> {
    const copies: [path: string, bytes: Uint8Array][] = [];
    const failures: Problem[] = [];
    for await (const copy of batch.copies()) {
      if ('failure' in copy) failures.push(copy.failure);
      else copies.push([copy.path, copy.bytes]);
    }
    if (copies.length === 0) return { failures };
    const [name, bytes] = copies.length === 1 ? copies[0]! : ['masked.zip', await writeZip(copies)];
    return transfer({ name: name.replace(/.*\//, ''), bytes, failures }, [bytes.buffer]);
  },

  async text(): Promise<string> {
    let text = '';
    for await (const piece of batch.texts()) text += piece;
    return text;
  },
};

export type MaskApi = typeof api;

exposeApi(api);
