import { proxy } from 'comlink';
import type { Original } from '../../mask/copies/open.ts';
import type { MaskOptions } from '../../mask/index.ts';
import { useTaggingOptions } from '../document/options.ts';
import { readDocuments } from '../document/results.ts';
import { Connection } from '../engine/connection.ts';
import { currentModelFile, parallelism, tagSentences, useEngine } from '../engine/store.ts';
import type { MaskApi, Overview, Tag } from './mask.worker.ts';
import workerUrl from './mask.worker.ts?worker&url';

/** A worker that masks with the page's present model and dictionary. */
export class MaskSession extends Connection<MaskApi> {
  private readonly dictionary = useTaggingOptions.getState().dictionary;
  private readonly generation = useEngine.getState().generation;

  constructor() {
    super(workerUrl);
  }

  get isCurrent(): boolean {
    const { dictionary } = useTaggingOptions.getState();
    return (
      !this.ended && dictionary === this.dictionary && useEngine.getState().generation === this.generation
    );
  }

  async read(
    originals: Original[],
    options: MaskOptions,
    onProgress: (share: number) => void = () => {},
  ): Promise<Overview> {
    await currentModelFile();
    const { dictionary } = this;
    const model = { info: useEngine.getState().model!, parallelism: parallelism() };
    let shared: Parameters<Tag>[1] | undefined;
    const tag: Tag = (sentences, own) => tagSentences(sentences, (shared ??= { ...own, dictionary }));
    return this.call((remote) =>
      remote.read(originals, { ...options, dictionary }, model, proxy(tag), proxy(onProgress)),
    );
  }
}

/** The open documents, or one of them, with the user's corrections. Their copies are text. */
export async function openDocuments(documentId?: string): Promise<Original[]> {
  const documents = (await readDocuments()).filter(({ document: { id } }) => id === (documentId ?? id));
  return documents.map(({ document, passages }) => ({
    name: document.name || 'text.txt',
    passages: Array.from(passages(), ({ text, origin, standalone, corrections }) => {
      return { text, lineEnd: '\n', origin, standalone, corrections };
    }),
  }));
}

/** The open documents as one masked text, under the default choices. */
export async function maskedText(documentId?: string): Promise<string> {
  const originals = await openDocuments(documentId);
  const session = new MaskSession();
  try {
    await session.read(originals, {});
    return await session.call((remote) => remote.text());
  } finally {
    session.end();
  }
}
