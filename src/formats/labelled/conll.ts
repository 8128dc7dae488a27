import { parseScheme } from '../../crf/scheme.ts';
import { spansOf } from '../../crf/spans.ts';
import { quote } from '../errors.ts';
import type { LineParser } from '../read/lines.ts';
import type { LabelledText } from './labelled.ts';
import { joinTokens, type ParseOptions } from './tokens.ts';

const SCHEME_TAG = /^([O0o]|[BIMELSUW]|[BIMELSUWbimelsuw][-_].+|.+[-_][BIMELSUW])$/;
const PLAIN_TAG = /^[a-z][\w.$-]*$/i;
const HEADING = /^(words?|tokens?|chars?|characters?|text|form|id|字|词|字符)$/i;
const MAX_TAGS = 1000;
const WORD_AND_PLACE = /^(\D)\d+$/u; // Weibo's corpus numbers each character within its word

/** Only ASCII spaces and tabs part columns, since any other space may be a token. */
function fieldsOf(line: string): string[] {
  return line.match(/[^ \t]+/g) ?? [];
}

export function mostly<Item>(items: Item[], test: (item: Item) => boolean): boolean {
  return items.length > 0 && items.filter(test).length >= 0.6 * items.length;
}

export interface ConllLayout {
  width: number;
  tokenColumn: number;
  tagColumn: number;
  /** Whether tags mark their place in a span, as B-PER does and n does not. */
  hasScheme: boolean;
  numberedCharacters: boolean;
  tags: string[];
}

/** The tags are in the last column that follows a scheme; the tokens in the first that is not a row number. */
export function conllLayout(sample: string[]): ConllLayout | undefined {
  const all = sample.filter((line) => !/^(#|-DOCSTART-)/.test(line)).map(fieldsOf);
  const width = all.map((row) => row.length).sort((a, b) => a - b)[all.length >> 1] ?? 0;
  if (width < 2 || !mostly(all, (row) => row.length === width)) return undefined;

  const rows = all.filter((row) => row.length === width);
  const column = (index: number) => rows.map((row) => row[index]!);
  const tokenColumn = width > 2 && mostly(column(0), (cell) => /^\d+$/.test(cell)) ? 1 : 0;
  const isSchemeColumn = (index: number) =>
    index > tokenColumn &&
    mostly(column(index), (cell) => SCHEME_TAG.test(cell)) &&
    column(index).some((cell) => !/^\d+$/.test(cell));
  const schemeColumn = rows[0]!.findLastIndex((_, index) => isSchemeColumn(index));
  const tagColumn = schemeColumn >= 0 ? schemeColumn : width === 10 ? 3 : width - 1; // 10 columns: CoNLL-U
  const tags = column(tagColumn);
  if (schemeColumn < 0 && !mostly(tags, (cell) => PLAIN_TAG.test(cell))) return undefined;

  const inSpans = tags.filter((tag) => !/^[O0o]$/.test(tag));
  const hasScheme =
    schemeColumn >= 0 && (inSpans.length === 0 || mostly(inSpans, (tag) => SCHEME_TAG.test(tag)));
  return {
    width,
    tokenColumn,
    tagColumn,
    hasScheme,
    numberedCharacters: rows.length > 5 && mostly(column(tokenColumn), (cell) => WORD_AND_PLACE.test(cell)),
    tags: [...new Set(tags)].filter((tag) => !hasScheme || SCHEME_TAG.test(tag)),
  };
}

/** A token a row, and a blank line after each sentence. */
export function conllParser(layout: ConllLayout, { separator }: ParseOptions): LineParser<LabelledText> {
  const { width, tokenColumn, tagColumn, hasScheme } = layout;
  const tags = [...layout.tags];
  let scheme = parseScheme(tags);
  // Parts of speech label one word each. Types without a scheme (PER PER O) run on.
  const isWordTag = !hasScheme && scheme.outside === undefined;
  let tokens: string[] = [];
  let path: number[] = [];
  let isFirstRow = true;

  function end(): LabelledText[] {
    if (tokens.length === 0) return [];
    const spans = isWordTag
      ? path.map((tag, i) => ({ start: i, end: i + 1, type: tags[tag]! }))
      : spansOf(path, scheme);
    const sentence = joinTokens(tokens, spans, separator);
    [tokens, path] = [[], []];
    return [sentence];
  }

  return {
    push(line) {
      if (!line.trim() || line.startsWith('-DOCSTART-')) return end();
      const fields = fieldsOf(line);
      if (fields.length === width - 1 && /^[ \t]/.test(line)) fields.unshift(' '); // the token is a space
      const [token = '', tag = ''] = [fields[tokenColumn], fields[tagColumn]];
      const isRow = fields.length === width && (!hasScheme || SCHEME_TAG.test(tag));
      if (line.startsWith('#') && !(isRow && fields[0] === '#')) return [];

      const isHeader = isFirstRow && HEADING.test(fields[0]!) && /^(tags?|labels?|ner|pos|标签)$/i.test(tag);
      isFirstRow = false;
      if (isHeader) return [];
      if (fields.length !== width) throw new Error(`expected ${width} columns, got ${quote(line)}`);
      if (!isRow)
        throw new Error(`expected a tag such as O or B-PER in column ${tagColumn + 1}, got ${quote(tag)}`);

      if (!tags.includes(tag)) {
        if (tags.push(tag) > MAX_TAGS)
          throw new Error(`column ${tagColumn + 1} holds more than ${MAX_TAGS} different tags`);
        scheme = parseScheme(tags);
      }
      tokens.push(layout.numberedCharacters ? String.fromCodePoint(token.codePointAt(0)!) : token);
      path.push(tags.indexOf(tag));
      return [];
    },
    isOpen: () => tokens.length > 0,
    end,
  };
}
