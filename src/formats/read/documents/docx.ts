import type { Passage } from '../../../document/passage.ts';
import { codePointLength } from '../../../text/offsets.ts';
import { looksWrapped } from '../../../text/sentences.ts';
import { problems, type SkippedPart } from '../../problems.ts';
import { checkRecordLength } from '../limits.ts';
import type { ReadContext } from '../options.ts';
import { paragraphPassages } from '../text-lines.ts';
import { type Attributes, streamXml, walkXml, type XmlVisitor } from '../xml.ts';
import type { Zip } from '../zip.ts';

export const BODY = /^word\/document\d*\.xml$/;
/** What follows the body, in this order. */
const OTHER_PARTS = ['footnotes', 'endnotes', 'header', 'footer'].map(
  (part) => new RegExp(`^word/${part}\\d*\\.xml$`),
);
const COMMENTS = 'word/comments.xml';
const STYLES = 'word/styles.xml';
const OPENING_LENGTH = 5000;

/** Elements whose content is left out, with what the user is told of them. */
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
  ['tabs', null], // tab stops, which are not tabs
  ['rPrChange', null], // the formatting before a tracked change
  ['pPrChange', null],
]);

/** The character that an element stands for. */
function characterOf(name: string, { char = '' }: Attributes): string {
  if (name === 'tab' || name === 'ptab') return '\t';
  if (name === 'br' || name === 'cr') return '\n';
  if (name === 'noBreakHyphen') return '-';
  if (name !== 'sym' && name !== 'symEx') return '';
  const code = parseInt(char, 16);
  return code >= 0x20 && code <= 0x10ffff ? String.fromCodePoint(code).toWellFormed() : ' ';
}

const isOn = ({ val = 'true' }: Attributes) => !/^(0|false|off)$/.test(val);

/** What the parts of one file have in common. */
interface WordFile {
  context: ReadContext;
  hiddenStyles: Set<string>;
  skipped: Partial<Record<SkippedPart, number>>;
  hiddenCharacters: number;
}

/** A Word file's body, tables, text boxes, notes, headers and footers, with tracked changes accepted. */
export async function* readDocx(zip: Zip, context: ReadContext): AsyncGenerator<Passage[]> {
  const { file, notify } = context;
  const word: WordFile = {
    context,
    hiddenStyles: await hiddenStylesOf(zip),
    skipped: {},
    hiddenCharacters: 0,
  };
  const body = zip.paths.find((path) => BODY.test(path))!;
  const others = OTHER_PARTS.flatMap((part) => zip.paths.filter((path) => part.test(path)).sort());
  const inMargins = new Set<string>(); // each section may repeat the header
  let line = 0;
  let opening = '';

  function isWorthReading(paragraph: string, path: string): boolean {
    if (path === body) return true;
    if (!paragraph.trim() || inMargins.has(paragraph)) return false;
    if (/header|footer/.test(path)) inMargins.add(paragraph);
    return true;
  }

  for (const path of [body, ...others]) {
    const paragraphs: string[] = [];
    const steps = streamXml(zip, path, paragraphVisitor(word, paragraphs));
    while (!(await steps.next()).done) {
      const texts = paragraphs.splice(0).filter((paragraph) => isWorthReading(paragraph, path));
      if (path === body && opening.length < OPENING_LENGTH)
        opening += texts.map((text) => `${text}\n`).join('');
      yield texts.flatMap((paragraph) => {
        const origin = { file, line: ++line };
        return paragraph.split('\n').flatMap((text) => paragraphPassages(text, origin));
      });
    }
  }

  if (zip.paths.includes(COMMENTS)) {
    await walkXml(zip, COMMENTS, { open: (name) => name === 'comment' && skip(word, 'comments') });
  }
  if (Object.keys(word.skipped).length > 0)
    notify(problems.notice('skipped', { parts: word.skipped }, { file }));
  if (word.hiddenCharacters > 0)
    notify(problems.notice('hiddenText', { count: word.hiddenCharacters }, { file }));
  if (looksWrapped(opening)) notify(problems.notice('looksWrapped', {}, { file }));
}

function skip({ skipped }: WordFile, part: SkippedPart): void {
  skipped[part] = (skipped[part] ?? 0) + 1;
}

/** The styles that hide their text, by themselves or through the style that they are based on. */
async function hiddenStylesOf(zip: Zip): Promise<Set<string>> {
  const styles = new Map<string, { basedOn?: string; isHidden?: boolean }>();
  let current: NonNullable<ReturnType<typeof styles.get>> = {};
  if (!zip.paths.includes(STYLES)) return new Set();
  await walkXml(zip, STYLES, {
    open(name, attributes) {
      if (name === 'style') styles.set(attributes.styleId ?? '', (current = {}));
      else if (name === 'basedOn') current.basedOn = attributes.val;
      else if (name === 'vanish') current.isHidden = isOn(attributes);
    },
  });
  const isHidden = (id = '', generations = 20): boolean =>
    styles.get(id)?.isHidden ??
    (generations > 0 && styles.has(id) && isHidden(styles.get(id)!.basedOn, generations - 1));
  return new Set([...styles.keys()].filter((id) => isHidden(id)));
}

interface OpenParagraph {
  text: string;
  hasHiddenStyle?: boolean;
  isRunHidden?: boolean;
  /** Whether its mark is deleted or hidden, so that the next paragraph goes on from it. */
  runsOn?: boolean;
}

/** Adds each paragraph to `paragraphs` as it closes. */
function paragraphVisitor(word: WordFile, paragraphs: string[]): XmlVisitor {
  const { file, options } = word.context;
  const open: OpenParagraph[] = []; // a text box's paragraphs open inside another
  let carried = ''; // from paragraphs that run on
  let depth = 0;
  let leftOutDepth = 0;
  let inText = false;
  let inParagraphProperties = false;

  function append(text: string): void {
    const paragraph = open.at(-1);
    if (!paragraph) return;
    if (paragraph.isRunHidden && !options.keepHidden) word.hiddenCharacters += codePointLength(text);
    else checkRecordLength((paragraph.text += text).length, { file });
  }

  function setProperty(paragraph: OpenParagraph, name: string, attributes: Attributes): void {
    const hides = name === 'vanish' ? isOn(attributes) : word.hiddenStyles.has(attributes.val ?? '');
    if (name === 'pStyle') paragraph.hasHiddenStyle = hides;
    else if (inParagraphProperties) paragraph.runsOn ||= hides && !options.keepHidden;
    else if (hides || name === 'vanish') paragraph.isRunHidden = hides;
  }

  return {
    open(name, attributes) {
      const paragraph = open.at(-1);
      depth++;
      if (leftOutDepth > 0) leftOutDepth++;
      else if (LEFT_OUT.has(name)) {
        leftOutDepth = 1;
        const part = LEFT_OUT.get(name);
        if (part) skip(word, part);
        if (paragraph && inParagraphProperties && (name === 'del' || name === 'moveFrom'))
          paragraph.runsOn = true;
      } else if (name === 'p') {
        open.push({ text: carried });
        carried = '';
      } else if (!paragraph) return;
      else if (name === 'pPr') inParagraphProperties = true;
      else if (name === 'r') paragraph.isRunHidden = paragraph.hasHiddenStyle;
      else if (name === 'vanish' || name === 'rStyle' || name === 'pStyle')
        setProperty(paragraph, name, attributes);
      else if (name === 't') inText = true;
      else append(characterOf(name, attributes));
    },
    text: (text) => inText && append(text),
    close(name) {
      inText = false;
      depth--;
      if (leftOutDepth > 0) leftOutDepth--;
      else if (name === 'pPr') inParagraphProperties = false;
      else if (name === 'p') {
        const { text, runsOn } = open.pop()!;
        if (runsOn) carried += text;
        else paragraphs.push(text);
      }
      // Nothing runs on out of a cell, a text box, a note or the part.
      if (carried && (depth === 0 || /^(tc|txbxContent|footnote|endnote)$/.test(name))) {
        paragraphs.push(carried);
        carried = '';
      }
    },
  };
}
