import { strFromU8, unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { messageOf } from '../../errors.ts';
import { FileError } from '../errors.ts';
import type { Extracted, SkippedPart } from './extract.ts';

const BODY = /^word\/document\d*\.xml$/;
const NOTES = /^word\/(footnotes|endnotes)\.xml$/;
const MARGINS = /^word\/(header|footer)\d*\.xml$/;
const COMMENTS = 'word/comments.xml';
const MAX_XML_BYTES = 400e6;

/** Elements whose content is left out, by local name, with what the user is told of them. */
const LEFT_OUT = new Map<string, SkippedPart | null>([
  ['pic', 'images'],
  ['imagedata', 'images'],
  ['chart', 'charts'],
  ['relIds', 'charts'], // SmartArt
  ['oMath', 'equations'],
  ['object', 'objects'],
  ['altChunk', 'objects'],
  ['del', 'deletions'],
  ['moveFrom', null], // the text is read where it moved to
  ['Fallback', null], // a second copy, for older readers
  ['rt', null], // pinyin above a character
  ['pPr', null], // holds tab stops, which are not tabs
]);
const CHARACTERS = new Map([
  ['tab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

/** A Word file's body, tables, text boxes and notes. Each paragraph is a line, so that cells never run together. */
export function extractDocx(bytes: Uint8Array, name: string): Extracted {
  const skipped: Extracted['skipped'] = {};
  const skip = (part: SkippedPart) => void (skipped[part] = (skipped[part] ?? 0) + 1);
  try {
    const parts = unzipSync(bytes, {
      filter({ name: path, originalSize }) {
        const wanted = path === COMMENTS || [BODY, NOTES, MARGINS].some((part) => part.test(path));
        if (wanted && originalSize > MAX_XML_BYTES) throw new Error(`${path} unpacks to more than 400 MB`);
        return wanted;
      },
    });
    const read = (part: RegExp, onSkip: typeof skip) =>
      Object.keys(parts)
        .filter((path) => part.test(path))
        .map((path) => paragraphsOf(strFromU8(parts[path]!), onSkip));

    const [body] = read(BODY, skip);
    if (!body) throw new Error('it has no word/document.xml');
    const notes = read(NOTES, skip).flat().filter(hasText);
    for (const margin of read(MARGINS, () => {})) if (margin.some(hasText)) skip('headers');
    const comments = parts[COMMENTS] && strFromU8(parts[COMMENTS]).match(/<(\w+:)?comment\s/g);
    if (comments) skipped.comments = comments.length;
    return { text: body.concat(notes).join('\n'), skipped };
  } catch (error) {
    throw new FileError('malformed', `${name} is not a readable .docx file: ${messageOf(error)}`);
  }
}

function hasText(paragraph: string): boolean {
  return paragraph.trim() !== '';
}

function paragraphsOf(xml: string, onSkip: (part: SkippedPart) => void): string[] {
  const paragraphs: string[] = [];
  const open: string[] = []; // a text box's paragraphs open inside another
  let leftOutDepth = 0;
  let inText = false;
  const append = (text: string) => void (open.length > 0 && (open[open.length - 1] += text));

  const parser = new SaxesParser({ xmlns: true });
  parser.on('opentag', ({ local }) => {
    if (leftOutDepth > 0) leftOutDepth++;
    else if (LEFT_OUT.has(local)) {
      leftOutDepth = 1;
      const part = LEFT_OUT.get(local);
      if (part) onSkip(part);
    } else if (local === 'p') open.push('');
    else if (local === 't') inText = true;
    else append(CHARACTERS.get(local) ?? '');
  });
  parser.on('text', (text) => inText && append(text));
  parser.on('closetag', ({ local }) => {
    inText = false;
    if (leftOutDepth > 0) leftOutDepth--;
    else if (local === 'p') paragraphs.push(open.pop()!);
  });
  parser.write(xml).close();
  return paragraphs;
}
