import type { Passage } from '../../document/passage.ts';
import type { Correction } from '../../engine/types.ts';
import { parseCsv } from '../../formats/read/table/csv.ts';
import { codePointLength } from '../../text/offsets.ts';
import { shifted } from '../../text/ranges.ts';
import { readHeading } from '../find/headings.ts';
import { edited, type KnownName, type Section } from '../section.ts';
import type { CopyOptions, Rewrite } from './format.ts';
import { type ColumnChoice, readValue, tableReader } from './table.ts';

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

function linesOf(text: string): Section['places'] {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return starts.map((start, i) => ({ start, line: i + 1 }));
}

/** Lines of cells between tabs or bars: a table that was pasted from a spreadsheet, or written in Markdown. */
const TYPED_TABLE = /(?:^[^\t|\r\n]*[\t|].*(?:\r?\n|$(?![^]))){2,}/gm;

function namesInTypedTables(text: string): KnownName[] {
  return [...text.matchAll(TYPED_TABLE)].flatMap(({ index: first, 0: table }) => {
    const rows = Array.from(table.matchAll(/.+/g), ({ index, 0: line }) =>
      Array.from(line.matchAll(/(?<=^|[\t|])[^\t|]*/g), (cell) => ({
        text: cell[0],
        start: first + index + cell.index,
      })),
    );
    const read = tableReader(rows.map((cells) => cells.map(({ text }) => text)));
    return rows.flatMap((cells, row) =>
      cells.flatMap(({ text, start }, column) =>
        /[。！？]/.test(text) ? [] : (read(row, column).known ?? []).map((name) => shifted(name, start)),
      ),
    );
  });
}

/** Everything but the names stays, character for character. */
export function textRewrite(text: string, mark: string): Rewrite {
  const known = namesInTypedTables(text);
  const section: Section = { text, kind: 'body', scrutiny: 'prose', places: linesOf(text), known };
  return async (edit) => {
    const copy = edited(edit, section);
    return { bytes: () => encode(mark + copy), notices: [] };
  };
}

/** The text that the reader gives, for a file whose own format cannot be written. */
export function passagesRewrite(passages: readonly Passage[]): Rewrite {
  const sections: { section: Section; lineEnd: string }[] = [];
  let body: (Section & Required<Pick<Section, 'places'>> & { corrections: Correction[] }) | undefined;
  let length = 0; // of the body, in code points
  for (const { text, lineEnd, origin, standalone, corrections = [] } of passages) {
    const place = { ...origin, start: 0 };
    // A cell is read under its heading. Lines are read together, since a name may run across them.
    if (standalone && origin.column !== undefined) {
      const reading = readValue(text, origin.column, readHeading(origin.column));
      sections.push({ section: { text, kind: 'cell', ...reading, places: [place], corrections }, lineEnd });
      continue;
    }
    if (!body) {
      body = { text: '', kind: 'body', scrutiny: 'prose', places: [], corrections: [] };
      sections.push({ section: body, lineEnd: '' });
    }
    body.places.push({ ...place, start: body.text.length });
    for (const correction of corrections) body.corrections.push(shifted(correction, length));
    body.text += text + lineEnd;
    length += codePointLength(text + lineEnd);
  }
  if (body) body.known = namesInTypedTables(body.text);
  return async (edit) => {
    const copy = sections.map(({ section, lineEnd }) => edited(edit, section) + lineEnd);
    return { bytes: () => encode(copy.join('')), notices: [] };
  };
}

/** Every row and column stays, with the file's own separators, quotes and line ends. */
export function csvRewrite(text: string, mark: string, name: string, { columns }: CopyOptions): Rewrite {
  const { rows } = parseCsv(text, name);
  const columnsMet = new Set<ColumnChoice>();
  const read = tableReader(
    rows.map(({ cells }) => cells),
    columns,
    columnsMet,
  );
  return async (edit) => {
    const pieces = [mark];
    let at = 0;
    rows.forEach(({ number: line, cells, ranges }, row) => {
      cells.forEach((cell, index) => {
        if (!cell.trim()) return;
        const { column, ...reading } = read(row, index);
        const copy = edited(edit, {
          text: cell,
          kind: 'cell',
          ...reading,
          places: [{ start: 0, line, column, columnIndex: index }],
        });
        if (copy === cell) return;
        const [from, to] = ranges[index]!;
        const isQuoted = text.slice(from, to) !== cell && text.slice(from, to).trimStart().startsWith('"');
        pieces.push(text.slice(at, from), isQuoted ? `"${copy.replaceAll('"', '""')}"` : copy);
        at = to;
      });
    });
    return { bytes: () => encode(pieces.join('') + text.slice(at)), notices: [], columnsMet };
  };
}

const JSON_VALUE = /("[^"\\\n]*(?:\\.[^"\\\n]*)*")(\s*:)?|-?\d[\d.eE+-]*|\n/g;

/** Strings are read with their escapes undone, each under its key as a cell is under its heading. */
export function jsonRewrite(text: string): Rewrite {
  return async (edit) => {
    let [key, line] = ['', 1];
    const copy = text.replace(JSON_VALUE, (written, string?: string, colon?: string) => {
      if (written === '\n') return (line++, written);
      const value: string = string ? JSON.parse(string) : written;
      const isSmallNumber = !string && value.length < 7;
      if (colon) key = value;
      if (isSmallNumber || !value.trim()) return written;
      const reading = colon
        ? ({ kind: 'other', scrutiny: 'label' } as const)
        : ({ kind: 'cell', ...readValue(value, key, readHeading(key)) } as const);
      const masked = edited(edit, { text: value, ...reading, places: [{ start: 0, line }] });
      return masked === value ? written : JSON.stringify(masked) + (colon ?? '');
    });
    return { bytes: () => encode(copy), notices: [] };
  };
}
