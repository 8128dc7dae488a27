import { columnOf, type Workbook } from '../../../formats/read/table/xlsx.ts';
import { type Edit, edited, replaced, type Section } from '../../section.ts';
import { type ColumnChoice, tableReader } from '../table.ts';
import { type Parts, relationshipsOf, rootOf } from './package.ts';
import { editRuns, Run } from './runs.ts';
import {
  attributeOf,
  childOf,
  childrenOf,
  descendantsOf,
  elementLike,
  formatElement,
  textOf,
  type XmlElement,
} from './xml.ts';

export interface CellOptions {
  choices?: readonly ColumnChoice[];
  columnsMet: Set<ColumnChoice>;
  shownNumber: Workbook['shownNumber'];
  /** The elements whose text has been seen. */
  done: Set<XmlElement>;
}

/** The `t` elements of a string, without its phonetic guide. */
function textElementsOf(string: XmlElement): XmlElement[] {
  return childrenOf(string).flatMap((child) =>
    child.local === 'r' ? childrenOf(child, 't') : child.local === 't' ? child : [],
  );
}

/** Any character may be written as _xHHHH_. Those that need not be are read as themselves. */
const unescaped = (text: string): string =>
  text.replace(/_x(?!00[01]|005F|FFF[EF]|D[89A-F])([\dA-F]{4})_/gi, (_, hex) =>
    String.fromCharCode(parseInt(hex, 16)),
  );

const plainTextOf = (string: XmlElement): string =>
  textElementsOf(string)
    .map((t) => unescaped(textOf(t)))
    .join('');

/** Edits a string that may be cut into runs, and drops the phonetic guide that would spell its names out. */
export function editString(
  string: XmlElement,
  edit: Edit,
  section: Omit<Section, 'text'>,
  done: Set<XmlElement>,
): void {
  const elements = textElementsOf(string);
  editRuns(
    elements.map((t) => Run.of(t, unescaped(textOf(t)))),
    edit,
    section,
  );
  string.children = childrenOf(string).filter(({ local }) => local !== 'rPh');
  for (const element of elements) done.add(element);
}

const copyOf = (element: XmlElement): XmlElement => ({
  ...element,
  attributes: { ...element.attributes },
  children: element.children.map((child) => (typeof child === 'string' ? child : copyOf(child))),
});

/** A long number is stored as 1.10105194912310E+17. */
function digitsOf(number: string): string {
  const [, whole, fraction = '', exponent] = /^(\d)(?:\.(\d+))?E\+?(\d\d)$/i.exec(number) ?? [];
  return whole && fraction.length <= Number(exponent)
    ? whole + fraction.padEnd(Number(exponent), '0')
    : number;
}

/**
 * Edits the cells of every sheet, and returns what each text that changed became. The shared strings are listed
 * anew from the cells, since two cells that share one may be read differently, and an unused one is never shown.
 */
export function editCells(
  parts: Parts,
  workbookPath: string,
  edit: Edit,
  options: CellOptions,
): Map<string, string> {
  const relationships = relationshipsOf(parts, workbookPath);
  const table = rootOf(parts, relationships.find(({ type }) => type === 'sharedStrings')?.target);
  const oldStrings = table ? childrenOf(table, 'si') : [];
  const newStrings = new Map<string, { index: number; string: XmlElement }>();
  /** By the old index and the replacements, since most strings recur. */
  const newIndexes = new Map<string, string>();
  const oldTexts = new Map(oldStrings.map((string) => [string, plainTextOf(string)]));
  const changes = new Map<string, string>();
  const { done } = options;

  const stringOf = (cell: XmlElement): XmlElement | undefined =>
    cell.attributes.t === 's' ? oldStrings[parseInt(textOf(childOf(cell, 'v')))] : childOf(cell, 'is');

  const shownNumberOf = (cell: XmlElement): string =>
    options.shownNumber(textOf(childOf(cell, 'v')), Number(cell.attributes.s ?? 0));

  /** A format may hide the digits of a long number, which are there all the same. */
  function textOfCell(cell: XmlElement): string {
    const [string, value, type = 'n'] = [stringOf(cell), textOf(childOf(cell, 'v')), cell.attributes.t];
    if (string) return oldTexts.get(string) ?? plainTextOf(string);
    if (type === 'n') return /^\d{7,}$/.test(digitsOf(value)) ? digitsOf(value) : shownNumberOf(cell);
    return type === 'str' || type === 'd' ? unescaped(value) : '';
  }

  function editCell(cell: XmlElement, text: string, section: Omit<Section, 'text'>): void {
    const value = childOf(cell, 'v');
    if (value) done.add(value);
    const stored = stringOf(cell);
    if (!stored) {
      const masked = text.trim() ? edited(edit, { ...section, text }) : text;
      if (masked !== text) setText(cell, masked);
      if (masked !== text) changes.set(text, masked);
      for (const element of descendantsOf(cell, 't')) done.add(element);
      return;
    }
    const replacements = text.trim() ? edit({ ...section, text }) : [];
    // A table's column must bear the name that its heading has.
    if (replacements.length > 0 || section.scrutiny === 'label')
      changes.set(text, replaced(text, replacements));
    if (cell.attributes.t !== 's') return editString(stored, () => replacements, section, done);
    const key = textOf(value) + JSON.stringify(replacements);
    if (!newIndexes.has(key)) {
      const string = copyOf(stored);
      editString(string, () => replacements, section, done);
      const xml = formatElement(string);
      if (!newStrings.has(xml)) newStrings.set(xml, { index: newStrings.size, string });
      newIndexes.set(key, String(newStrings.get(xml)!.index));
    }
    value!.children = [newIndexes.get(key)!];
  }

  for (const sheet of descendantsOf(rootOf(parts, workbookPath)!, 'sheet')) {
    const { name = '' } = sheet.attributes;
    const path = relationships.find(
      ({ element }) => element.attributes.Id === attributeOf(sheet, 'id'),
    )?.target;
    const data = childOf(rootOf(parts, path), 'sheetData');
    let line = 0;
    const rows = (data ? childrenOf(data, 'row') : []).flatMap((row) => {
      const gap = Number(row.attributes.r) > line + 1 ? [{ line: line + 1, cells: [] as XmlElement[] }] : [];
      line = Number(row.attributes.r ?? line + 1);
      const cells: XmlElement[] = []; // [columns], with holes
      for (const cell of childrenOf(row, 'c'))
        cells[cell.attributes.r ? columnOf(cell.attributes.r) : cells.length] = cell;
      return [...gap, { line, cells }];
    });
    const texts = rows.map(({ cells }) => cells.map(textOfCell));
    const read = tableReader(texts, options.choices, options.columnsMet);
    rows.forEach(({ line, cells }, row) =>
      cells.forEach((cell, index) => {
        const { column, ...reading } = read(row, index);
        const isLongNumber = (cell.attributes.t ?? 'n') === 'n' && /^\d{7,}$/.test(texts[row]![index]!);
        if (
          isLongNumber &&
          reading.scrutiny === 'prose' &&
          !reading.known &&
          /\d,\d{3}|\.\d+$/.test(shownNumberOf(cell))
        )
          reading.scrutiny = 'search';
        editCell(cell, texts[row]![index]!, {
          kind: 'cell',
          ...reading,
          places: [{ start: 0, sheet: name, line, column, columnIndex: index }],
        });
      }),
    );
  }

  if (table) {
    table.children = Array.from(newStrings.values(), ({ string }) => string);
    delete table.attributes.count;
    delete table.attributes.uniqueCount;
  }
  return changes;
}

/** A number becomes text. A formula stays, with the masked text as its last result. */
function setText(cell: XmlElement, text: string): void {
  const formula = childOf(cell, 'f');
  cell.attributes.t = formula ? 'str' : 'inlineStr';
  if (formula) childOf(cell, 'v')!.children = [text];
  else cell.children = [elementLike(cell, 'is', [elementLike(cell, 't', [text])])];
}
