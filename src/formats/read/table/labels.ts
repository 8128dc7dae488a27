import type { Origin } from '../../../document/passage.ts';
import { problems } from '../../problems.ts';
import { recordReader } from '../labels/records.ts';
import { findSpans } from '../labels/shapes.ts';
import { isSchemeTag, mostly, sentenceCollector, showsScheme, splitTags, tokensFor } from '../labels/tags.ts';
import type { ReadContext, ReadOptions } from '../options.ts';
import { linesOf, parseAll } from '../text-lines.ts';
import type { RowReader } from './cells.ts';
import { isFilled, type Row } from './layout.ts';
import { rowParser } from './rows.ts';

export interface LabelColumns {
  textColumn: number;
  labelColumn: number;
  /** Whether a row is one token with its tag, and not a whole text. */
  isTokenPerRow: boolean;
  /** With a token a row, the column that numbers the sentences. */
  sentenceColumn?: number;
}

const PREDICTION_HEADING = /pred|model|output|预测|模型/i;
const PYTHON_TOKEN = /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|[()]|\b(?:True|False|None)\b/g;
const AS_JSON: Record<string, string> = { '(': '[', ')': ']', True: 'true', False: 'false', None: 'null' };

/** The list or object in a cell, written as JSON or as pandas writes Python's own. */
function literalIn(cell: string): unknown {
  if (!/^\s*[[{]/.test(cell)) return undefined;
  const json = cell.replace(PYTHON_TOKEN, (token, single?: string) =>
    single === undefined
      ? (AS_JSON[token] ?? token)
      : `"${single.replace(/\\?(["'])/g, (_, mark) => (mark === '"' ? '\\"' : mark))}"`,
  );
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const isStrings = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');
const labelsIn = (cell = ''): unknown => literalIn(cell) ?? splitTags(cell);

function textIn(cell = ''): string | string[] {
  const tokens = literalIn(cell);
  return isStrings(tokens) ? tokens : cell;
}

/** The columns of tags or spans, the likeliest gold ones first, each with the column of text that it fits best. */
export function findLabelColumns(sample: Row[], headings: string[], { labels }: ReadOptions): LabelColumns[] {
  const found: LabelColumns[] = [];
  const rows = sample.filter(({ cells }) => cells.some(isFilled)).slice(0, 200);
  const indices = Array.from(
    { length: Math.min(100, Math.max(0, ...rows.map(({ cells }) => cells.length))) },
    (_, i) => i,
  );
  for (const labelColumn of indices) {
    const labelled = rows.filter(({ cells }) => isFilled(cells[labelColumn]));
    const values = labelled.map(({ cells }) => labelsIn(cells[labelColumn]));
    const tagLists = values.filter(isStrings);
    const hasTags =
      mostly(values, (value) => isStrings(value) && value.every(isSchemeTag)) && showsScheme(tagLists.flat());
    const isTokenPerRow = hasTags && tagLists.every((tags) => tags.length === 1);

    function fits(cell: string, value: unknown): boolean {
      if (!isFilled(cell) || /^[\d\s.:/-]*$/.test(cell)) return false;
      const text = textIn(cell);
      if (isTokenPerRow) return cell.length <= 6 && !/[，。！？]./.test(cell);
      if (hasTags) return isStrings(value) && tokensFor(text, value.length).length === value.length;
      const whole = [text].flat().join('');
      const { spans } = findSpans({ labels: value }, whole);
      return (
        spans.length > 0 &&
        spans.every(({ name, end = 0 }) => (name ? whole.includes(name) : end <= whole.length))
      );
    }
    if (!hasTags && values.every(isStrings)) continue;
    const merits = indices.map((i) => {
      const fitting = labelled.filter(
        ({ cells }, row) => i !== labelColumn && fits(cells[i] ?? '', values[row]),
      );
      if (fitting.length === 0 || (hasTags && labels !== 'required' && fitting.length < labelled.length / 2))
        return 0;
      const isChinese = fitting.some(({ cells }) => /\p{Script=Han}/u.test(cells[i]!));
      return (
        fitting.length * (isChinese ? 2 : 1) +
        (/^(text|content|sentence|word|token|文本|内容)/i.test(headings[i] ?? '') ? 0.5 : 0)
      );
    });
    const best = Math.max(...merits);
    if (best === 0) continue;
    const textColumn = merits.indexOf(best);
    const sentenceColumn = headings.findIndex(
      (heading, i) => i !== textColumn && /^(sent|句)/i.test(heading),
    );
    found.push({ textColumn, labelColumn, isTokenPerRow, ...(sentenceColumn >= 0 && { sentenceColumn }) });
  }
  // Predictions come last, and before them tags without types, which only part words.
  const doubt = ({ labelColumn }: LabelColumns) =>
    2 * Number(PREDICTION_HEADING.test(headings[labelColumn] ?? '')) +
    Number(!rows.some(({ cells }) => /\p{L}{2}/u.test(cells[labelColumn] ?? '')));
  return found.sort((a, b) => doubt(a) - doubt(b));
}

/** Whether these lines are a table with labels. With tabs and a token a row, they are CoNLL columns. */
export function hasLabelColumn(sample: string[]): boolean {
  const separator = ['\t', ','].find((mark) => mostly(sample, (line) => line.includes(mark)));
  if (!separator) return false;
  try {
    const rows = parseAll(linesOf(sample.join('\n')), rowParser(separator, { file: '', notify() {} }));
    return [rows, rows.slice(1)]
      .flatMap((body) => findLabelColumns(body, [], {}))
      .some(({ isTokenPerRow }) => !isTokenPerRow || separator === ',');
  } catch {
    return false;
  }
}

export function labelledRowReader(
  columns: LabelColumns,
  originOf: (row: Row) => Origin,
  context: ReadContext,
): RowReader {
  const { textColumn, labelColumn, sentenceColumn = -1 } = columns;
  if (!columns.isTokenPerRow) {
    const records = recordReader({
      ...context,
      options: { ...context.options, columns: undefined, labelColumn: undefined },
    });
    const recordOf = ({ cells }: Row) => ({
      text: textIn(cells[textColumn]),
      labels: labelsIn(cells[labelColumn]),
    });
    return {
      push: (row) => (row.cells.some(isFilled) ? records.push(recordOf(row), originOf(row)) : []),
      end: records.end,
    };
  }

  const sentences = sentenceCollector(context);
  let sentence = '';
  let lastRow = 0;
  return {
    push({ number, cells }) {
      if (!cells.some(isFilled)) return [];
      const id = cells[sentenceColumn]?.trim() || sentence; // often given only in a sentence's first row
      const ended = id !== sentence || number > lastRow + 1 ? sentences.end() : [];
      [sentence, lastRow] = [id, number];
      const tag = cells[labelColumn]?.trim() ?? '';
      if (!isSchemeTag(tag))
        throw problems.error(
          'expectedTag',
          { column: labelColumn + 1, found: tag },
          { file: context.file, line: number },
        );
      sentences.push(cells[textColumn] || ' ', tag, number);
      return ended;
    },
    end: sentences.end,
  };
}
