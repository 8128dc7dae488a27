import { dsvFormat } from 'd3-dsv';
import type { DictionaryEntry } from '../engine/types.ts';
import { CodedError, type Place, type Problem } from '../errors.ts';
import { classicType } from '../text/name-types.ts';
import { nameKey } from '../text/names.ts';
import { problems } from './dictionary-problems.ts';

export interface ParsedDictionary {
  entries: DictionaryEntry[];
  /** The lines that give no entry. */
  problems: Problem[];
  /** The first header, note and frequency that were passed over. */
  notices: Problem[];
}

const MAX_NAME_LENGTH = 200;
const SEPARATORS = ['\t', ',', ';', '，', '；', '|'].map((mark) => ({ mark, format: dsvFormat(mark) }));
const FORBIDS = /^(o|-|none|forbid|禁止)$/i;
const NAME_HEADING =
  /^((entity[ _]?)?(name|text)|word|term|entity|pattern|姓名|名字|人名|(实体)?名称?|实体|词[语条汇]?|关键词|术语)$/i;
const TYPE_HEADING = /^((entity[ _]?)?(type|label)|tag|category|class|pos|(实体)?类[型别]|标签|分类|词性)$/i;
const TYPE = /^[\p{L}\p{N}_][^\p{Cc},;，；。"]{0,39}$/u;
const PART_OF_SPEECH = /^([a-z]{1,2}|nr[ft]g?|eng)$/;
const EVERYDAY_TYPE = /^(product|brand|company|event|work|title|misc|term|date|time|name|address)$/;
/** `#北京马拉松#` is a topic's name, and no comment. */
const COMMENT = /^#(?![^#\s]+#\s*\S)/;
const LATIN_END = /[\p{Script=Latin}\d.]$/u;
const NUMBER = /^\d+$/;

/** A line's fields. Spaces also stand inside names, so fields that they part are only a guess. */
interface SplitLine {
  text: string;
  fields: string[];
  isGuessed: boolean;
  place: Place;
}

function split(text: string, place: Place): SplitLine {
  const unquoted = text.replace(/"[^"]*"/g, '');
  const separator = SEPARATORS.find(({ mark }) => unquoted.includes(mark));
  const slashed = /^(?=.*\p{Script=Han})(\S+)\/([A-Za-z_]+)$/u.exec(text); // as LAC writes it
  const spaced = /^[!！]/.test(text) ? null : /^(.*\S)\s+(\S+)$/.exec(text);
  const fields = separator?.format.parseRows(text)[0] ?? (slashed ?? spaced)?.slice(1) ?? [text];
  return { text, fields: fields.map((field) => field.trim()), isGuessed: !separator && !slashed, place };
}

const isSureType = (type: string): boolean =>
  FORBIDS.test(type) || classicType(type) !== undefined || EVERYDAY_TYPE.test(type);

/** A function that says whether the last word of a line that only spaces part is a type, and not the name's end. */
function typeTester(lines: SplitLine[]): (name: string, type: string) => boolean {
  const looksLikeType = (name: string, type: string) =>
    isSureType(type) || (!NUMBER.test(type) && !(LATIN_END.test(name) && /^\p{Lu}?\p{Ll}+\.?$/u.test(type)));
  const guessed = lines.filter(({ isGuessed, text }) => isGuessed && !/^[!！]/.test(text));
  const typed = guessed.filter(({ fields: [name, type] }) => type && looksLikeType(name!, type));
  const types = new Set(typed.map(({ fields }) => fields[1]));
  // In a list of bare names, Windows XP is one too.
  const isBareList = typed.length < guessed.length / 2;
  return (name, type) =>
    isBareList ? isSureType(type) : types.has(type) || (/\s\d+$/.test(name) && PART_OF_SPEECH.test(type));
}

/**
 * Reads one entry a line: a name, then its type, or O to forbid it. They are parted by a tab, comma, semicolon, slash
 * or space. `!name` forbids too, and `#` starts a comment. A header says which columns these are, until a comment.
 */
export function parseDictionary(source: string, file?: string): ParsedDictionary {
  const lines = source
    .split(/\r{0,2}\n|\r/)
    .map((text, i) => split(text.replace(/^[^\S\t]+/, '').trimEnd(), { file, line: i + 1 }));
  const isType = typeTester(lines.filter(({ text }) => text && !COMMENT.test(text)));
  const entries = new Map<string, DictionaryEntry & Place>();
  const unread: Problem[] = [];
  const notices = new Map<string, Problem>();
  const notify = (notice: Problem) => notices.has(notice.code) || notices.set(notice.code, notice);
  let header: { name: number; type: number } | undefined;

  function entryOf({ text, fields, isGuessed, place }: SplitLine): DictionaryEntry | Problem {
    if (/^[!！]./.test(text) && fields.filter(Boolean).length === 1)
      return { text: fields[0]!.slice(1).trim(), type: null };
    const headed =
      header && !isGuessed && fields.length > Math.max(header.name, header.type) ? header : undefined;
    const filled = fields.filter(Boolean);
    if (!headed && filled.length > 2 && NUMBER.test(filled[1]!)) filled.splice(1, 1);
    const [written = '', type = ''] = headed ? [fields[headed.name], fields[headed.type]] : filled;
    let name = written;
    if (!name || !type || NUMBER.test(type) || (isGuessed && !isType(name, type))) {
      return problems.notice('noType', { name: (isGuessed ? text : name).slice(0, 40) }, place);
    }
    if (name.length > MAX_NAME_LENGTH) return problems.notice('longName', { length: MAX_NAME_LENGTH }, place);
    if (!headed && filled.length > 2) {
      if (!isSureType(type) && !/^[A-Z_]{3,}$/.test(type))
        return problems.notice('columns', { count: filled.length }, place);
      notify(problems.notice('notes', {}, place));
    }
    if (/^[a-z]+$/i.test(name) && isSureType(name) && /\p{Script=Han}/u.test(type) && !isSureType(type))
      return problems.notice('typeFirst', {}, place);
    if (!FORBIDS.test(type) && !TYPE.test(type))
      return problems.notice('badType', { type: type.slice(0, 40) }, place);

    // jieba puts a frequency before the type. People, places and organisations have no model numbers, but Mate 60 has.
    const [, word, number] = (isGuessed && /^(.*\S)\s+(\d+)$/.exec(name)) || [];
    if (word && number && (PART_OF_SPEECH.test(type) || (classicType(type) && !LATIN_END.test(word)))) {
      notify(problems.notice('frequency', { name: (name = word), number }, place));
    }
    return { text: name, type: FORBIDS.test(type) ? null : type };
  }

  for (const line of lines) {
    const { text, fields, place } = line;
    if (COMMENT.test(text)) header = undefined;
    if (COMMENT.test(text) || !fields.some(Boolean) || /^"?sep=."?$/.test(text)) continue;
    const [name, type] = [NAME_HEADING, TYPE_HEADING].map((heading) =>
      fields.findIndex((field) => heading.test(field)),
    );
    if (name! >= 0 && type! >= 0) {
      header = { name: name!, type: type! };
      notify(problems.notice('header', { text: text.slice(0, 40) }, place));
      continue;
    }
    const entry = entryOf(line);
    if ('code' in entry) {
      unread.push(entry);
      continue;
    }
    const key = nameKey(entry.text);
    const earlier = entries.get(key);
    const meaning = (type: string | null) => type && (classicType(type) ?? type);
    if (!earlier) entries.set(key, { ...entry, line: place.line });
    else if (meaning(earlier.type) !== meaning(entry.type))
      unread.push(problems.notice('otherType', { line: earlier.line! }, place));
  }
  return {
    entries: Array.from(entries.values(), ({ text, type }) => ({ text, type })),
    problems: unread,
    notices: [...notices.values()],
  };
}

/** A dictionary's text with one more entry, in place of any other for the same name. Throws if it would not read back. */
export function withEntry(source: string, { text, type }: DictionaryEntry): string {
  const name = text.replace(/\s*[\r\n]\s*/g, '').trim();
  const isSameName = (other: string) => nameKey(other) === nameKey(name);
  const quoted = /^[#!！]|["\t]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
  const line = `${quoted}\t${type ?? 'O'}\n`;
  const alone = parseDictionary(line);
  if (alone.entries[0]?.type !== type)
    throw new CodedError({
      ...(alone.problems[0] ?? problems.notice('badType', { type: type ?? 'O' })),
      place: undefined,
    });

  const clashes = (other: string) =>
    nameKey(other).includes(nameKey(name)) &&
    parseDictionary(other).entries.some((entry) => isSameName(entry.text));
  const kept = source
    .split('\n')
    .filter((other) => !clashes(other))
    .join('\n')
    .trimEnd();
  const appended = `${kept}${kept && '\n'}${line}`;
  // Otherwise it goes first, where it wins and no header can misplace its columns.
  return parseDictionary(appended).entries.some((entry) => isSameName(entry.text) && entry.type === type)
    ? appended
    : `${line}${kept}\n`;
}
