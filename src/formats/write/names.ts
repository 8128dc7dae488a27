import type { Origin } from '../../document/passage.ts';
import { DEFINITION_REACH, shortNamesOf } from '../../patterns/short-names.ts';
import { nameKey } from '../../text/names.ts';
import { toUtf16 } from '../../text/offsets.ts';
import type { Range } from '../../text/ranges.ts';
import { csvRow } from './columns.ts';
import type { Writer } from './writer.ts';

/** One occurrence of a name, in UTF-16 units. */
export interface Mention extends Range {
  type: string;
  /** A pattern's value, by which its spellings are one name. */
  value?: string;
}

export type MentionOrigin = Pick<Origin, 'file'> & Partial<Origin>;

/** A person, place, firm or number, under all its spellings and short names. */
export interface NameRow {
  name: string;
  type: string;
  aliases: string[];
  count: number;
  documents: string[];
  /** Such as `a.pdf: pages 1–3; b.csv: row 7`. */
  places: string;
  context: string;
  /** What `NameTable.add` returned for its mentions. */
  keys: string[];
}

interface Entry {
  spellings: Set<string>;
  countsByType: Map<string, number>;
  /** By file, then by what the numbers count, such as `page` or `Sheet1 row`. */
  places: Map<string, Map<string, Set<number>>>;
  context: string;
}

const CONTEXT_LENGTH = 20;
/** A cell of Excel's holds 32,767 characters. */
const MAX_CELL_LENGTH = 30_000;

function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key)!;
}

const emptyEntry = (context: string): Entry => ({
  spellings: new Set(),
  countsByType: new Map(),
  places: new Map(),
  context,
});

/** Who is in a set of documents, and where. */
export class NameTable {
  private readonly entries = new Map<string, Entry>();
  private readonly fullNamesByShort = new Map<string, Set<string>>();

  /** Counts a mention in `text`, and returns the key of its name. */
  add(text: string, { start, end, type, value }: Mention, origin: MentionOrigin): string {
    const spelling = text
      .slice(start, end)
      .replace(/\s*[\r\n]\s*/g, (_, at: number, whole: string) =>
        /[a-z]/i.test(whole[at - 1]!) && !value ? ' ' : '',
      );
    const key = nameKey(value ?? spelling);
    const entry = getOrAdd(this.entries, key, () => emptyEntry(contextOf(text, { start, end })));
    entry.spellings.add(spelling);
    entry.countsByType.set(type, (entry.countsByType.get(type) ?? 0) + 1);

    const units = getOrAdd(entry.places, origin.file, () => new Map<string, Set<number>>());
    const number = origin.page ?? origin.line;
    if (number !== undefined) getOrAdd(units, unitOf(origin), () => new Set<number>()).add(number);

    for (const short of value ? [] : shortNamesOf(spelling, text.slice(end, end + DEFINITION_REACH)))
      getOrAdd(this.fullNamesByShort, nameKey(short), () => new Set<string>()).add(key);
    return key;
  }

  /** In order of first mention. A short name that is given to two names keeps a row of its own. */
  rows(): NameRow[] {
    const groups = new Map<string, string[]>();
    for (const key of this.entries.keys()) {
      const fullKey = this.fullKeyOf(key);
      const keys = getOrAdd(groups, fullKey, () => [fullKey]);
      if (key !== fullKey) keys.push(key);
    }
    return Array.from(groups.values(), (keys) =>
      rowOf(keys, merged(keys.map((key) => this.entries.get(key)!))),
    );
  }

  private fullKeyOf(key: string): string {
    const [fullKey, other] = this.fullNamesByShort.get(key) ?? [];
    return fullKey === undefined || other !== undefined || this.fullNamesByShort.has(fullKey) ? key : fullKey;
  }
}

export function contextOf(text: string, { start, end }: Range): string {
  const context = text.slice(Math.max(0, start - CONTEXT_LENGTH), end + CONTEXT_LENGTH);
  return context
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function unitOf({ file, page, sheet, column }: MentionOrigin): string {
  if (page !== undefined) return 'page';
  if (sheet !== undefined) return `${sheet} row`;
  return column !== undefined ? 'row' : /\.do[ct][xm]$/i.test(file) ? 'paragraph' : 'line';
}

function merged(entries: Entry[]): Entry {
  if (entries.length === 1) return entries[0]!;
  const sum = emptyEntry(entries[0]!.context);
  for (const { spellings, countsByType, places } of entries) {
    for (const spelling of spellings) sum.spellings.add(spelling);
    for (const [type, count] of countsByType)
      sum.countsByType.set(type, (sum.countsByType.get(type) ?? 0) + count);
    for (const [file, units] of places) {
      const sumUnits = getOrAdd(sum.places, file, () => new Map<string, Set<number>>());
      for (const [unit, numbers] of units)
        sumUnits.set(unit, new Set([...(sumUnits.get(unit) ?? []), ...numbers]));
    }
  }
  return sum;
}

function rowOf(keys: string[], { spellings, countsByType, places, context }: Entry): NameRow {
  const [name, ...aliases] = spellings;
  const counts = [...countsByType].sort((a, b) => b[1] - a[1]);
  const placesByFile = Array.from(places, ([file, units]) => {
    const lists = Array.from(
      units,
      ([unit, numbers]) => `${unit}${numbers.size > 1 ? 's' : ''} ${listOf(numbers)}`,
    );
    return lists.length > 0 ? `${file}: ${lists.join(', ')}` : file;
  });
  return {
    name: name!,
    type: counts[0]![0],
    aliases,
    count: counts.reduce((sum, [, count]) => sum + count, 0),
    documents: [...places.keys()],
    places: placesByFile.join('; '),
    context,
    keys,
  };
}

/** 1–3, 7 */
function listOf(numbers: Set<number>): string {
  const firsts = [...numbers].filter((number) => !numbers.has(number - 1)).sort((a, b) => a - b);
  const runs = firsts.map((first) => {
    let last = first;
    while (numbers.has(last + 1)) last++;
    return last > first ? `${first}–${last}` : first;
  });
  return runs.join(', ');
}

export const NAME_COLUMNS = ['name', 'type', 'aliases', 'count', 'documents', 'places', 'context'] as const;

export function cellsOf({ name, type, aliases, count, documents, places, context }: NameRow): string[] {
  const lists = [documents.join('; '), places].map((list) =>
    list.length > MAX_CELL_LENGTH ? `${list.slice(0, MAX_CELL_LENGTH)}…` : list,
  );
  return [name, type, aliases.join('; '), String(count), ...lists, context];
}

/** A spreadsheet would drop a number's leading zero, or its digits past the fifteenth. */
const MANGLED_NUMBER = /^(0\d+|\d{16,})$/;

/** A row of CSV whose cells stay text. One leading apostrophe is always a guard, and never part of the cell. */
export function spreadsheetRow(cells: readonly string[]): string {
  return csvRow(cells.map((cell) => (cell.startsWith("'") || MANGLED_NUMBER.test(cell) ? `'${cell}` : cell)));
}

/** A name a row, the most frequent first. */
export function namesWriter(): Writer {
  const table = new NameTable();
  return {
    head: `\ufeff${spreadsheetRow(NAME_COLUMNS)}`,
    write({ text, entities, origin }) {
      for (const entity of toUtf16(text, entities)) table.add(text, entity, origin);
      return [];
    },
    end: () =>
      table
        .rows()
        .sort((a, b) => b.count - a.count)
        .map((row) => spreadsheetRow(cellsOf(row))),
  };
}
