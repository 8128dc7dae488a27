import { getResolvedPDFJS } from 'unpdf';
import { FileError } from '../errors.ts';
import { type Extracted, scanError } from './extract.ts';

/** PDF.js asks this for its data files. Text needs no fonts or image decoders, but often a character map. */
class BundledData {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== 'cMapUrl') throw new Error(`${filename} is not bundled`);
    return (await import('./character-maps.ts')).characterMap(filename);
  }
}

/** A PDF's text layer, line for line as it is printed. */
export async function extractPdf(bytes: Uint8Array, name: string): Promise<Extracted> {
  const { getDocument, VerbosityLevel } = await getResolvedPDFJS();
  const task = getDocument({
    data: new Uint8Array(bytes), // PDF.js takes the buffer over
    BinaryDataFactory: BundledData,
    useWorkerFetch: false,
    isEvalSupported: false,
    verbosity: VerbosityLevel.ERRORS,
  });
  const pages: string[] = [];
  try {
    const pdf = await task.promise;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      let text = '';
      // getTextContent() iterates this stream with `for await`, which Safari cannot.
      const reader = page.streamTextContent().getReader();
      for (let part; !(part = await reader.read()).done;) {
        for (const { str, hasEOL } of part.value.items) text += hasEOL ? `${str}\n` : str;
      }
      pages.push(text.trimEnd());
      page.cleanup();
    }
  } catch (error) {
    const { name: kind, message } = error as Error;
    throw kind === 'PasswordException'
      ? new FileError('password', `${name} has a password. Save a copy without one`)
      : new FileError('malformed', `${name} is not a readable PDF: ${message}`);
  } finally {
    await task.destroy();
  }
  const written = pages.filter((text) => text !== '');
  if (written.length === 0) throw scanError(name);
  const scannedPages = pages.length - written.length;
  return { text: written.join('\n'), skipped: scannedPages > 0 ? { scannedPages } : {} };
}
