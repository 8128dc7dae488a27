/** Names with ids, which may be a vocabulary or a list of tags. */
export interface Table {
  /** Its file, and its place in that file. */
  name: string;
  ids: Map<string, number>;
  /** The highest id plus one. */
  span: number;
  /** Whether the ids are given, rather than places in a list. */
  numbered: boolean;
  /** Whether it may be anything at all, as a list in source code may, so that only a close fit counts. */
  loose?: boolean;
  /** The corpus that it was counted from. */
  corpus?: string;
  /** Whether reserved names such as <pad> were added to what was counted. */
  extended?: boolean;
}

const MAX_TABLES = 200;
const MAX_LIST_OF_TABLES = 64; // a longer list of lists is a data set

export function listTable(name: string, names: readonly string[]): Table {
  return { name, ids: new Map(names.map((token, id) => [token, id])), span: names.length, numbered: false };
}

/** From name to id or the reverse. Undefined unless the numbers look like ids, as counts and sizes do not. */
export function dictTable(name: string, entries: [unknown, unknown][]): Table | undefined {
  const idOf = (value: unknown): number =>
    typeof value === 'number'
      ? value
      : typeof value === 'string' && /^\d+$/.test(value)
        ? Number(value)
        : NaN;
  for (const pairs of [entries, entries.map((entry) => entry.toReversed())]) {
    const ids = new Map<string, number>();
    for (const [token, value] of pairs) {
      const id = idOf(value);
      if (typeof token === 'string' && Number.isInteger(id) && id >= 0) ids.set(token, id);
    }
    const distinct = new Set(ids.values());
    const span = [...distinct].reduce((most, id) => Math.max(most, id + 1), 0);
    const looksNumbered = distinct.size >= 0.8 * entries.length && span <= 4 * distinct.size + 8;
    if (distinct.size >= 2 && looksNumbered) return { name, ids, span, numbered: true };
  }
  return undefined;
}

/** Every table among Maps and arrays, however they nest, and the plain settings beside them. */
export function tablesIn(root: unknown, file: string): { tables: Table[]; config: Map<string, unknown> } {
  const tables: Table[] = [];
  const config = new Map<string, unknown>();
  const seen = new Set<unknown>();

  function visit(value: unknown, path: string): void {
    if (typeof value !== 'object' || seen.has(value) || tables.length >= MAX_TABLES) return;
    seen.add(value);
    const name = path ? `${file}:${path}` : file;
    const inner = (key: unknown): string => (path ? `${path}.${String(key)}` : String(key));
    if (Array.isArray(value)) {
      if (value.length >= 2 && value.every((item) => typeof item === 'string'))
        tables.push(listTable(name, value));
      else if (value.length <= MAX_LIST_OF_TABLES) value.forEach((item, index) => visit(item, inner(index)));
    } else if (value instanceof Map) {
      const table = dictTable(name, [...value]);
      if (table) return void tables.push(table);
      for (const [key, item] of value) {
        if (typeof key === 'object') continue;
        if (typeof item !== 'object') config.set(String(key).toLowerCase(), item);
        visit(item, inner(key));
      }
    }
  }

  visit(root, '');
  return { tables, config };
}
