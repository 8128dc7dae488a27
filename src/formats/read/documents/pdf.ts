import { getResolvedPDFJS } from 'unpdf';
import type { Passage } from '../../../document/passage.ts';
import { isProblem } from '../../../errors.ts';
import { problems, type SkippedPart } from '../../problems.ts';
import { textBudget } from '../limits.ts';
import type { ReadContext } from '../options.ts';
import { paragraphPassages } from '../text-lines.ts';
import { type PrintedPage, paragraphsOf } from './pdf-layout.ts';
import { lineOfRuns, type PrintedLine, type PrintedRun } from './pdf-lines.ts';
import { checkStreamSizes } from './pdf-streams.ts';
import { ideographOf, LOOK_ALIKE } from './radicals.ts';

type PdfJs = Awaited<ReturnType<typeof getResolvedPDFJS>>;
type PdfPage = Awaited<ReturnType<Awaited<ReturnType<PdfJs['getDocument']>['promise']>['getPage']>>;

/** The layout is told from all the pages together, so all their text is held. */
const MAX_CHARACTERS = 100e6;

/** What stands for a glyph without a character. Private use above U+F000 is Word's bullets and symbols. */
const UNKNOWN_GLYPH = /[\p{Cc}\ue000-\uefff\ufffd]/gu;

/** PDF.js asks this for its data files. Text needs no fonts or image decoders, but often a character map. */
class BundledData {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== 'cMapUrl') throw new Error(`${filename} is not bundled`);
    return (await import('./character-maps.ts')).characterMap(filename);
  }
}

/** A PDF's text layer and the answers in its form, with wrapped lines joined into paragraphs. */
export async function* readPdf(bytes: Uint8Array, context: ReadContext): AsyncGenerator<Passage[]> {
  const { file, options, notify } = context;
  checkStreamSizes(bytes, file);
  const { pages, comments } = await printedPages(bytes, context);
  const scannedPages = pages.filter(({ lines }) => lines.length === 0).length;
  if (scannedPages === pages.length) throw problems.error('scan', {}, { file });

  const lookAlikes: string[] = [];
  const lines = pages.flatMap((page) => page.lines);
  for (const line of lines) {
    line.text = line.text.replace(LOOK_ALIKE, (found) => {
      if (ideographOf(found) !== found) lookAlikes.push(found);
      return ideographOf(found);
    });
  }
  const paragraphs = options.keepLines ? lines : paragraphsOf(pages);

  const parts: Partial<Record<SkippedPart, number>> = {
    ...(scannedPages && { scannedPages }),
    ...(comments && { comments }),
  };
  if (scannedPages + comments > 0) notify(problems.notice('skipped', { parts }, { file }));
  const [from] = lookAlikes;
  if (from)
    notify(
      problems.notice('lookAlikes', { count: lookAlikes.length, from, to: ideographOf(from) }, { file }),
    );
  const unknown = lines.reduce((count, { text }) => count + (text.match(UNKNOWN_GLYPH)?.length ?? 0), 0);
  if (unknown > 0) notify(problems.notice('unknownGlyphs', { count: unknown }, { file }));
  const joined = lines.length - paragraphs.length;
  if (joined > 0) notify(problems.notice('joinedLines', { count: joined }, { file }));
  yield paragraphs.flatMap(({ text, page }, i) => paragraphPassages(text, { file, line: i + 1, page }));
}

async function printedPages(
  bytes: Uint8Array,
  { file, options, notify }: ReadContext,
): Promise<{ pages: PrintedPage[]; comments: number }> {
  const { getDocument, VerbosityLevel } = await getResolvedPDFJS();
  const task = getDocument({
    data: new Uint8Array(bytes), // PDF.js takes the buffer over
    BinaryDataFactory: BundledData,
    useWorkerFetch: false,
    isEvalSupported: false,
    verbosity: VerbosityLevel.ERRORS,
  });
  const spend = textBudget(options.maxCharacters ?? MAX_CHARACTERS, file);
  const pages: PrintedPage[] = [];
  let comments = 0;
  try {
    const pdf = await task.promise;
    const { info } = await pdf.getMetadata();
    if ((info as { IsXFAPresent?: boolean }).IsXFAPresent) notify(problems.notice('xfaForm', {}, { file }));
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const lines = await linesOf(page, (text) => spend([{ text, lineEnd: '' }]));
      comments += await addAnswers(page, lines);
      pages.push({ width: page.getViewport({ scale: 1 }).width, lines });
      page.cleanup();
    }
  } catch (error) {
    if (isProblem(error)) throw error;
    const { name, message } = error as Error;
    if (name === 'PasswordException') throw problems.error('password', {}, { file });
    throw problems.error('damaged', { kind: 'PDF', cause: message }, { file });
  } finally {
    await task.destroy();
  }
  return { pages, comments };
}

/** A page's lines in the order in which they are drawn, placed as the page is shown. */
async function linesOf(page: PdfPage, onText: (text: string) => void): Promise<PrintedLine[]> {
  const viewport = page.getViewport({ scale: 1 });
  const lines: PrintedLine[] = [];
  const runs: PrintedRun[] = []; // of the open line
  function endLine(): void {
    if (runs.length > 0) lines.push(lineOfRuns(runs.splice(0)));
  }
  // getTextContent() iterates this stream with `for await`, which Safari cannot.
  const reader = page.streamTextContent().getReader();
  for (let part; !(part = await reader.read()).done;) {
    for (const { str, transform, width, height, hasEOL } of part.value.items) {
      const text = str.replaceAll('\0', '\ufffd'); // a glyph that the font gives no character for
      if (text.trim()) {
        const [left, baseline] = viewport.convertToViewportPoint(transform[4], transform[5]);
        const { size = height, baseline: before = baseline } = runs[0] ?? {};
        // A superscript stays in its line. Text of the same size that is half a line off is another cell's.
        if (Math.abs(baseline - before) > (height === size ? 0.4 * size : Math.max(height, size))) endLine();
        runs.push({ text, page: page.pageNumber, left, right: left + width, baseline, size: height });
        onText(text);
      }
      if (hasEOL) endLine();
    }
  }
  endLine();
  return lines;
}

/** Puts what was typed into a form's fields, or onto the page, after the line beside it. Counts the comments. */
async function addAnswers(page: PdfPage, lines: PrintedLine[]): Promise<number> {
  const viewport = page.getViewport({ scale: 1 });
  let comments = 0;
  for (const {
    subtype,
    fieldType,
    fieldValue,
    password,
    options,
    contentsObj,
    rect,
  } of await page.getAnnotations()) {
    const choices = options as { exportValue: string; displayValue: string }[] | undefined;
    const shown = (value: string) =>
      choices?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
    const isAnswer = (fieldType === 'Tx' && !password) || fieldType === 'Ch';
    const typed: string = isAnswer
      ? [fieldValue ?? []].flat().map(shown).join('\n')
      : (contentsObj?.str ?? '');
    if (!typed.trim() || (!isAnswer && /^(Widget|Link|Popup)$/.test(subtype))) continue;
    if (!isAnswer && subtype !== 'FreeText') {
      comments++;
      continue;
    }
    const [left, top] = viewport.convertToViewportPoint(rect[0], rect[3]);
    const baseline = Math.min(viewport.convertToViewportPoint(rect[0], rect[1])[1], top + 24);
    const isBefore = (line: PrintedLine) =>
      line.baseline < top || (line.baseline <= baseline && line.left <= left);
    const answers = typed.split(/[\r\n]+/).filter((text) => text.trim());
    const placed = answers.map((text) => ({
      text,
      page: page.pageNumber,
      left,
      right: left,
      baseline,
      size: 0,
    }));
    lines.splice(lines.findLastIndex(isBefore) + 1, 0, ...placed);
  }
  return comments;
}
