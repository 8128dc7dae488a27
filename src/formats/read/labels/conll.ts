import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import type { Line, LineParser } from '../text-lines.ts';
import { isKnownTag, isOutsideTag, isSchemeTag, mostly, sentenceCollector, showsScheme } from './tags.ts';

const PLAIN_TAG = /^[a-z][\w.$-]*$/i;
const TOKEN_HEADING = /^(words?|tokens?|chars?|characters?|text|form|id|字|词|字符)$/i;
const TAG_HEADING = /^(tags?|labels?|ner|pos|标签)$/i;
const SENTENCE_MARK = /^(end|eos|<\/?s>|<eos>|\[sep\]|[-=*]{3,})$/i;
const WORD_AND_PLACE = /^(\D)\d+$/u; // Weibo's corpus numbers each character within its word

/** Only ASCII spaces and tabs part columns, since any other space may be a token. */
export function fieldsOf(line: string): string[] {
  const fields: string[] = line.match(/[^ \t]+/g) ?? [];
  // CoNLL-U keeps a name's tag among the features in its last column.
  return fields.length === 10
    ? fields.with(9, /(?:^|\|)NER?=([^|]+)/.exec(fields[9]!)?.[1] ?? fields[9]!)
    : fields;
}

export interface ConllLayout {
  width: number;
  tokenColumn: number;
  tagColumn: number;
  /** The other columns whose tags have types too, such as a model's beside the gold ones. */
  otherTagColumns: number[];
  /** Tags that mark their place in a span cannot be ordinary text. Parts of speech and bare types can. */
  evidence: 'scheme' | 'known tags' | 'none';
  numberedCharacters: boolean;
  tags: string[];
  tokens: string[];
}

/**
 * Unless their column's number is given, the tags are in the last column that follows a scheme, with types if any has
 * them. The tokens are in the first other that is no row number.
 */
export function conllLayout(sample: string[], labelColumn?: string): ConllLayout | undefined {
  const all = sample
    .filter((line) => !/^(#|-DOCSTART-)/.test(line) && !SENTENCE_MARK.test(line.trim()))
    .map(fieldsOf);
  const width = all.map((row) => row.length).sort((a, b) => a - b)[all.length >> 1] ?? 0;
  if (width < 2 || width > (all.length > 1 ? 30 : 4) || !mostly(all, (row) => row.length === width))
    return undefined;

  const rows = all.filter((row) => row.length === width);
  const columns = rows[0]!.map((_, index) => rows.map((row) => row[index]!));
  const marksPlaces = (tags: string[]) => {
    const inSpans = tags.filter((tag) => !isOutsideTag(tag));
    return showsScheme(tags) && (inSpans.length === 0 || mostly(inSpans, isSchemeTag));
  };
  const withScheme = [...columns.keys()].filter((index) => marksPlaces(columns[index]!));
  const withTypes = withScheme.filter((index) =>
    columns[index]!.some((tag) => tag.length > 2 && isSchemeTag(tag)),
  );
  const usual = withTypes.at(-1) ?? withScheme.at(-1) ?? (width === 10 ? 3 : width - 1); // 10 columns: CoNLL-U
  const tagColumn = columns[Number(labelColumn) - 1] ? Number(labelColumn) - 1 : usual;
  const hasScheme = withScheme.includes(tagColumn);
  const isNumbers = (cells: string[]) => width > 2 && mostly(cells, (cell) => /^\d+$/.test(cell));
  const tokenColumn = columns.findIndex(
    (cells, index) => index !== tagColumn && !isNumbers(cells) && !withScheme.includes(index),
  );
  const [tags, tokens] = [columns[tagColumn]!, columns[tokenColumn]];
  if (!tokens || (!hasScheme && !mostly(tags, (tag) => PLAIN_TAG.test(tag) || isSchemeTag(tag))))
    return undefined;

  // B, E and S part characters into words. Beside whole words they are grades or sizes.
  if (
    tags.every((tag) => /^[BMES]$/.test(tag)) &&
    mostly(tokens, (token) => /^\p{Script=Han}{2}/u.test(token))
  )
    return undefined;

  const isKnown =
    tags.filter(isKnownTag).length >= 0.3 * tags.length &&
    mostly(tokens, (token) => !/^\p{Script=Han}.{5}/u.test(token));
  return {
    width,
    tokenColumn,
    tagColumn,
    otherTagColumns: withTypes.filter((index) => index !== tagColumn),
    evidence: hasScheme ? 'scheme' : isKnown ? 'known tags' : 'none',
    numberedCharacters: rows.length > 5 && mostly(tokens, (token) => WORD_AND_PLACE.test(token)),
    tags: tags.filter((tag) => (hasScheme ? isSchemeTag(tag) : !TAG_HEADING.test(tag))),
    tokens,
  };
}

/** A token a row, and a blank line or a mark after each sentence. */
export function conllParser(sample: string[], context: ReadContext): LineParser {
  const { file, options, notify } = context;
  if (sample.length === 0) return { push: () => [] };
  const layout = conllLayout(sample, options.labelColumn);
  if (!layout) throw problems.error('notInFormat', { format: 'conll' }, { file });
  const { width, tokenColumn, tagColumn, evidence, tokens } = layout;
  if (options.labels !== 'ignored' && mostly(tokens, (token) => /\p{Script=Han}{5}/u.test(token))) {
    throw problems.error('sentenceTokens', { found: tokens[0]! }, { file });
  }
  const [column, ...others] = [tagColumn, ...layout.otherTagColumns].map((index) => `${index + 1}`);
  if ((options.labelColumn ?? column) !== column)
    throw problems.error('noLabelsIn', { column: options.labelColumn! }, { file });
  if (others.length > 0 && !options.labelColumn && options.labels !== 'ignored')
    notify(problems.notice('readLabelColumn', { column: column!, others }, { file }));
  const sentences = sentenceCollector(context, layout.tags);
  let isFirstRow = true;
  let passedOver: { first: Line; count: number } | undefined;
  function passOver(line: Line): [] {
    (passedOver ??= { first: line, count: 0 }).count++;
    return [];
  }

  return {
    push(line) {
      const { text, number } = line;
      if (!text.trim() || text.startsWith('-DOCSTART-')) return sentences.end();
      if (SENTENCE_MARK.test(text.trim())) return sentences.end().concat(passOver(line));
      const fields = fieldsOf(text);
      if (fields.length === width - 1 && /^[ \t]/.test(text)) fields.unshift(' '); // the token is a space
      const [token = '', tag = ''] = [fields[tokenColumn], fields[tagColumn]];
      const isRow = fields.length === width && (evidence !== 'scheme' || isSchemeTag(tag));
      if (text.startsWith('#') && !(isRow && (fields[0] === '#' || evidence === 'scheme')))
        return passOver(line);
      if (width === 10 && /^\d+[-.]\d+$/.test(fields[0]!)) return passOver(line); // CoNLL-U's ranges and empty nodes

      const isHeader = isFirstRow && TOKEN_HEADING.test(fields[0]!) && TAG_HEADING.test(tag);
      isFirstRow = false;
      if (isHeader) return passOver(line);
      const place = { file, line: number };
      if (fields.length !== width)
        throw problems.error('expectedColumns', { count: width, found: text }, place);
      if (!isRow) throw problems.error('expectedTag', { column: tagColumn + 1, found: tag }, place);
      sentences.push(
        layout.numberedCharacters ? String.fromCodePoint(token.codePointAt(0)!) : token,
        tag,
        number,
      );
      return [];
    },
    end() {
      if (passedOver) {
        const { first, count } = passedOver;
        notify(problems.notice('passedOver', { count, found: first.text }, { file, line: first.number }));
      }
      return sentences.end();
    },
  };
}
