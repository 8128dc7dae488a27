import type { TaggedPassage } from '../../document/records.ts';
import { EXPORT_FORMATS, type ExportFormat, exportPassages } from '../../formats/write/index.ts';
import { useTaggingOptions } from '../document/options.ts';
import { pacer } from '../document/pacing.ts';
import { readDocuments } from '../document/results.ts';
import { titleOf } from '../document/title.ts';
import { useEngine } from '../engine/store.ts';
import { maskedText } from '../mask/session.ts';
import { download } from '../ui/index.ts';

const PART_LENGTH = 1 << 18;

/** Downloads one document, or all of them, once tagging has reached the end. */
export async function saveAs(format: ExportFormat, documentId?: string): Promise<void> {
  const documents = (await readDocuments()).filter(({ document: { id } }) => id === (documentId ?? id));
  const severalFiles = documents.length > 1;
  function* passages(): Generator<TaggedPassage> {
    for (const [n, { document, passages }] of documents.entries()) {
      // Typed documents have no file, and must still be told apart.
      const untitled = severalFiles ? `${titleOf(document)} (${n + 1})` : '';
      for (const { origin, ...passage } of passages())
        yield {
          ...passage,
          origin: { ...origin, file: origin.file || untitled },
          joinLines: document.joinLines,
        };
    }
  }

  const pause = pacer();
  const parts: Blob[] = [];
  let part = '';
  for (const piece of exportPassages(format, passages(), {
    model: useEngine.getState().model!,
    severalFiles,
    find: useTaggingOptions.getState().find,
  })) {
    part += piece;
    if (part.length > PART_LENGTH) {
      parts.push(new Blob([part]));
      part = '';
    }
    await pause();
  }

  const stem = severalFiles ? '' : documents[0]?.document.name.replace(/(\.\w+)?(\.gz)?$/, '');
  const { extension, mediaType } = EXPORT_FORMATS[format];
  const name = `${stem || 'zhuanming'}.${format === 'names' ? 'names' : 'tagged'}.${extension}`;
  download(name, new Blob([...parts, part]), mediaType);
}

/** A document's own name could give away the very names that were masked. */
export async function saveMasked(documentId?: string): Promise<void> {
  download('zhuanming.masked.txt', await maskedText(documentId), 'text/plain');
}
