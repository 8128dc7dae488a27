import { UNTYPED } from '../../crf/scheme.ts';
import { quote } from '../errors.ts';
import type { LineParser } from '../read/lines.ts';
import type { LabelledSpan, LabelledText } from './labelled.ts';
import { joinTokens, type ParseOptions } from './tokens.ts';

/** `word/tag`, where `[` opens a group and `]type` or `]/type` closes it, as in `[中央/n 电视台/n]nt`. */
const TAGGED_WORD = /^(\[(?!\/))?(.+?)\/([a-z][\w.-]*)(?:\]\/?([a-z]\w*))?$/i;
/** People's Daily starts each paragraph with its date, page, article and number. */
const ARTICLE_ID = /^\d{8}-\d\d-\d{3}-\d{3}(\/m)?$/;
const SURNAME = /^(.|欧阳|司马|司徒|诸葛|上官|东方|皇甫|尉迟|公孙|慕容|令狐|夏侯|端木)$/u;

export function splitWords(line: string): string[] {
  return line.match(/\S+/g) ?? [];
}

export function isTaggedWord(word: string): boolean {
  return TAGGED_WORD.test(word);
}

/** Segmented text: each word is a span without a type. */
export function wordsParser({ separator }: ParseOptions): LineParser<LabelledText> {
  return {
    push(line) {
      const words = splitWords(line);
      const spans = words.map((_, i) => ({ start: i, end: i + 1, type: UNTYPED }));
      return words.length > 0 ? [joinTokens(words, spans, separator)] : [];
    },
  };
}

export function wordTagParser({ separator, names }: ParseOptions): LineParser<LabelledText> {
  return {
    push(line) {
      const fields = splitWords(line);
      if (ARTICLE_ID.test(fields[0] ?? '')) fields.shift();
      if (fields.length === 0) return [];

      const words: string[] = [];
      const spans: LabelledSpan[] = [];
      let groupStart: number | undefined;
      for (const [i, field] of fields.entries()) {
        const [, opens, word, type, groupType] = TAGGED_WORD.exec(field) ?? [];
        if (!word || !type) throw new Error(`expected word/tag, got ${quote(field)}`);
        words.push(word);
        if (opens) groupStart ??= i;

        const last = spans.at(-1);
        const isGivenName =
          type === 'nr' && last?.type === 'nr' && last.start === i - 1 && SURNAME.test(words[i - 1]!);
        if (names && isGivenName) last.end++;
        else if (type.toUpperCase() !== 'O') spans.push({ start: i, end: i + 1, type });

        if (groupType && groupStart !== undefined) {
          if (names) {
            while ((spans.at(-1)?.end ?? 0) > groupStart) spans.pop();
            spans.push({ start: groupStart, end: i + 1, type: groupType });
          }
          groupStart = undefined;
        }
      }
      return [joinTokens(words, spans, separator)];
    },
  };
}
