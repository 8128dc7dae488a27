import { passagesOf } from '../../document/editing/passages.ts';
import type { Entity } from '../../engine/types.ts';
import { shifted } from '../../text/ranges.ts';
import { synchronise } from '../storage/keeper.ts';
import { currentLayer, untilOptionsArrive } from './options.ts';
import { pacer } from './pacing.ts';
import { type TextDocument, useDocuments } from './store.ts';
import { analysisOf, isAllTagged, resumeTagging, useTagging } from './tagging.ts';

export interface TaggedDocument {
  document: TextDocument;
  /** All that the page shows, in order, counted from the document's start. */
  entities: Entity[];
  /** Its lines, paragraphs or cells with their entities and corrections, as the writers take them. */
  passages(): ReturnType<typeof passagesOf>;
}

/** Rejects with an AbortError if the user stops the tagging, or it fails and has been reported. */
export async function untilTagged(isEnough = isAllTagged): Promise<void> {
  resumeTagging();
  while (!isEnough()) {
    if (useTagging.getState().halt) throw new DOMException('Tagging stopped before the end.', 'AbortError');
    await new Promise<void>((resolve) => {
      const unsubscribe = useTagging.subscribe(() => resolve(unsubscribe()));
    });
  }
}

/** Every open document that has text, once all of it is tagged. Rejects as `untilTagged` does. */
export async function readDocuments(): Promise<TaggedDocument[]> {
  await synchronise(); // with what other tabs have just changed
  await untilOptionsArrive();
  do await untilTagged();
  while (!isAllTagged());
  const layer = currentLayer();
  const documents = useDocuments.getState().documents.filter(({ length }) => length > 0);
  // Pieces change in place, so what they hold is noted before the page gets a turn.
  const noted = documents.map((document) => {
    const { pieces } = analysisOf(document);
    return {
      document,
      starts: pieces.map(({ start }) => start),
      found: pieces.map(({ entities }) => entities!),
    };
  });
  const pause = pacer();
  const tagged: TaggedDocument[] = [];
  for (const { document, starts, found } of noted) {
    const entities: Entity[] = [];
    for (const [n, by] of starts.entries()) {
      for (const entity of found[n]!) entities.push(shifted(entity, by));
      if (n % 256 === 0) await pause();
    }
    tagged.push({ document, entities, passages: () => passagesOf(document, layer, entities) });
  }
  return tagged;
}
