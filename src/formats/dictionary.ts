import { dsvFormat } from 'd3-dsv';
import type { DictionaryEntry } from '../engine/types.ts';
import { nameKey } from '../text/names.ts';

export interface DictionaryProblem {
  /** Counted from 1. */
  line: number;
  text: string;
  cause: string;
}

export interface ParsedDictionary {
  entries: DictionaryEntry[];
  problems: DictionaryProblem[];
}

const MAX_NAME_LENGTH = 200;
const SEPARATORS = ['\t', ',', ';', '，', '；', '|'];
const FORBIDS = /^(o|-|none|forbid|禁止)$/i;
const HEADER = /^(name|text|word|entity|名称|词|词语|实体) (type|label|tag|类型|标签|类别)$/i;
const COMMON_TYPE = /^(PER|PERSON|LOC|GPE|ORG|O|nr|ns|nt)$/i;
const TYPE = /^[\p{L}\p{N}_.-]+$/u;

/**
 * Reads one entry a line: a name, then its type, or O to forbid it. They are parted by a tab, comma,
 * semicolon or space. `!name` forbids too, `#` starts a comment, and jieba's frequency column is passed over.
 */
export function parseDictionary(source: string): ParsedDictionary {
  const entries = new Map<string, DictionaryEntry & { line: number }>();
  const problems: DictionaryProblem[] = [];

  source.split(/\r\n|\r|\n/).forEach((raw, index) => {
    const text = raw.trim();
    const fields = fieldsOf(text);
    if (fields.length === 0 || text.startsWith('#') || HEADER.test(fields.join(' '))) return;

    const line = index + 1;
    const entry = entryOf(fields);
    if (typeof entry === 'string') return void problems.push({ line, text, cause: entry });
    const earlier = entries.get(nameKey(entry.text));
    if (!earlier) entries.set(nameKey(entry.text), { ...entry, line });
    else if (earlier.type !== entry.type)
      problems.push({ line, text, cause: `line ${earlier.line} gives this name another type` });
  });
  return { entries: Array.from(entries.values(), ({ text, type }) => ({ text, type })), problems };
}

function fieldsOf(line: string): string[] {
  const unquoted = line.replace(/"[^"]*"/g, '');
  const separator = SEPARATORS.find((candidate) => unquoted.includes(candidate));
  const fields = separator
    ? dsvFormat(separator).parseRows(line)[0]!
    : /^[!！]/.test(line)
      ? [line]
      : line.split(/\s+(?=(?:\d+\s+)?\S+$)/);
  return fields.map((field) => field.trim()).filter(Boolean);
}

/** The entry, or why there is none. */
function entryOf(fields: string[]): DictionaryEntry | string {
  const [name = '', type, ...extra] =
    fields.length === 3 && /^\d+$/.test(fields[1]!) ? fields.toSpliced(1, 1) : fields;
  if (name.length > MAX_NAME_LENGTH) return `the name is over ${MAX_NAME_LENGTH} characters long`;
  if (type === undefined && /^[!！]./.test(name)) return { text: name.slice(1).trim(), type: null };
  if (type === undefined || /^\d+$/.test(type)) return 'expected a type after the name, or O to forbid it';
  if (extra.length > 0) return `expected a name and a type, got ${fields.length} columns`;
  if (COMMON_TYPE.test(name) && /\p{Script=Han}/u.test(type))
    return 'expected the name first, and then its type';
  if (!TYPE.test(type)) return `"${type}" is not a type's name`;
  return { text: name, type: FORBIDS.test(type) ? null : type };
}
