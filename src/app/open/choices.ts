import type { Problem } from '../../errors.ts';
import type { Columns } from '../../formats/problems.ts';
import type { ReadOptions } from '../../formats/read/index.ts';
import { useMessages } from './messages.ts';
import type { Choice } from './store.ts';

/** What the reader's problems say of a table or a record. */
interface Values {
  column?: string;
  others?: string[];
  sheets?: string[];
  keys?: string[];

  asCodePoints?: string;
  asUtf16?: string;
  asExclusive?: string;
  asInclusive?: string;
}

export const codeOf = (problem: Problem): string => problem.code.replace('formats.', '');

/** No other reading gets past these. */
const UNREADABLE =
  /^(unexpected|badBytes|cutCharacter|nul|damaged.*|tooManyBytes|tooMuchText|scan|password.*|other(Document|Spreadsheet)|archive|dataset|docBin|noSuch.*)$/;
const FAULTY_LABELS = /^(unknownKeys|numberedTags|span.*|nameNotInText|sentenceTokens|tooManyTags|noLabels)$/;

/** The other ways to read a file that take back a notice, or get past an error. Columns are chosen apart. */
export function choicesFor(problem: Problem): Choice[] {
  const t = useMessages.current().choices;
  const {
    sheets = [],
    keys = [],
    column,
    others = [],
    asCodePoints,
    asUtf16,
    asExclusive,
    asInclusive,
  } = problem.values as Values;
  const choice = (label: string, options: ReadOptions): Choice => ({ label, options });
  switch (codeOf(problem)) {
    case 'readAs':
    case 'passedOver':
      return [choice(t.asText, { format: 'text', labels: 'ignored' })];
    case 'readSheet':
    case 'chooseColumn':
      return sheets.length < 2
        ? []
        : sheets.map((sheet) =>
            choice(t.sheet(sheet), { sheet, columns: undefined, labelColumn: undefined, header: undefined }),
          );
    case 'chooseKey':
      return keys.map((key) => choice(key, { columns: [key], format: 'jsonl' }));
    case 'hiddenText':
      return [choice(t.keepHidden, { keepHidden: true })];
    case 'joinedLines':
      return [choice(t.keepLines, { keepLines: true })];
    case 'readLabelColumn':
      return [column!, ...others].map((labelColumn) => choice(t.labelsIn(labelColumn), { labelColumn }));
    case 'severalLabelKeys':
      return keys.map((labelColumn) => choice(t.labelsIn(labelColumn), { labelColumn }));
    case 'unlabelledTasks':
    case 'predictions':
    case 'locatedNames':
      return [choice(t.withoutLabels, { labels: 'ignored' })];
    case 'unsureOffsets':
      return [
        { ...choice(t.codePoints, { offsets: 'code-points' }), preview: asCodePoints },
        { ...choice(t.utf16, { offsets: 'utf-16' }), preview: asUtf16 },
      ];
    case 'unsureEnds':
      return [
        { ...choice(t.exclusive, { offsets: 'code-points' }), preview: asExclusive },
        { ...choice(t.inclusive, { offsets: 'inclusive' }), preview: asInclusive },
      ];
    default:
      return [];
  }
}

/** The ways past an error. Whatever is text can still open as plain text. */
export function waysPast(problem: Problem): Choice[] {
  const t = useMessages.current().choices;
  const code = codeOf(problem);
  if (UNREADABLE.test(code)) return [];
  const choices = choicesFor(problem);
  if (code === 'spanOutside') choices.push({ label: t.inclusive, options: { offsets: 'inclusive' } });
  if (FAULTY_LABELS.test(code)) choices.push({ label: t.withoutLabels, options: { labels: 'ignored' } });
  if (!/\.(docx|xlsx|pdf)$/i.test(problem.place?.file ?? ''))
    choices.push({ label: t.asText, options: { format: 'text', labels: 'ignored' } });
  return choices;
}

/** The columns to choose the text from, if this problem is about that. */
export function columnsIn(problem: Problem): Columns | undefined {
  return /^(readColumn|chooseColumn)$/.test(codeOf(problem)) ? (problem.values as Columns) : undefined;
}

/** Whether the reader took one of several plausible readings, so that the user should be asked at once. */
export function isDoubt(notice: Problem): boolean {
  return /^(unsure.*|readLabelColumn|severalLabelKeys|readSheet|mergedLines)$/.test(codeOf(notice));
}
