import type { Span } from '../../../crf/spans.ts';
import { codePointLength } from '../../../text/offsets.ts';
import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import type { LineParser } from '../text-lines.ts';
import { labelledPassage } from './tags.ts';

interface Dialect {
  mark: RegExp;
  /** What is left of a mark that is broken or holds another. */
  remnant: RegExp;
  /** Whether templates, web pages and Markdown hold such marks too. */
  isCommon?: boolean;
}

const DIALECTS: Dialect[] = [
  // BosonNLP, YEDDA and MUC
  { mark: /\{\{(?<type>\w{1,40}):(?<name>[^{}]+)\}\}/g, remnant: /\{\{\w{1,40}:.{0,20}/, isCommon: true },
  { mark: /\[[@$](?<name>[^[\]#]+)#(?<type>[^[\]#*]+)\*\]/g, remnant: /\[[@$].{0,20}/ },
  {
    mark: /<(ENAMEX|TIMEX|NUMEX) TYPE="(?<type>[^"<>]+)">(?<name>[^<>]+)<\/\1>/gi,
    remnant: /<\/?(ENAMEX|TIMEX|NUMEX).{0,20}/i,
  },
  // XML elements, Rasa, and what `tag` prints on a terminal
  {
    mark: /<(?<type>[\p{L}_.-]{2,40})>(?<name>[^<>]+)<\/\k<type>>/gu,
    remnant: /<\/[\p{L}_.-]{2,40}>/u,
    isCommon: true,
  },
  {
    mark: /\[(?<name>[^[\]]+)\]\((?<type>[\p{L}_-]{2,40})\)/gu,
    remnant: /\]\([\p{L}_-]{2,40}\)/u,
    isCommon: true,
  },
  { mark: /\[(?<name>[^[\]]+)[ /](?<type>[A-Z_]{2,40})\]/g, remnant: /[ /](PER|LOC|ORG)\]/, isCommon: true },
];

const NAME_TYPE =
  /^(per|loc|org|gpe|n[rst]|(person|org|company|product)_name|person|location|organi[sz]ation|人名|地名|机构名?)$/i;

/** The dialect with the most marks. A common one counts only with a type of name among them. */
function dialectOf(sample: string[], isStated: boolean): Dialect | undefined {
  const counts = DIALECTS.map(({ mark, isCommon }) => {
    const types = sample.flatMap((line) => Array.from(line.matchAll(mark), ({ groups }) => groups!.type!));
    return !isCommon ||
      types.some((type) => NAME_TYPE.test(type) || (isStated && /^[A-Z_]+$|\p{Script=Han}/u.test(type)))
      ? types.length
      : 0;
  });
  return Math.max(...counts) > 0 ? DIALECTS[counts.indexOf(Math.max(...counts))] : undefined;
}

export function looksMarkedInline(sample: string[], isRequired: boolean): boolean {
  const dialect = dialectOf(sample, isRequired);
  // Prose may quote a mark or two.
  return (
    dialect !== undefined &&
    (isRequired || sample.filter((line) => line.search(dialect.mark) >= 0).length >= sample.length / 4)
  );
}

/** Lines in which each name is wrapped in a mark with its type. */
export function inlineParser(sample: string[], context: ReadContext): LineParser {
  const { file } = context;
  const dialect =
    dialectOf(sample, true) ?? DIALECTS.find(({ mark }) => sample.some((line) => line.search(mark) >= 0));
  if (!dialect) throw problems.error('notInFormat', { format: 'inline' }, { file });
  return {
    push({ text: marked, number }) {
      if (!marked.trim()) return [];
      const origin = { file, line: number };
      const spans: Span[] = [];
      let [text, length, from] = ['', 0, 0];
      for (const { 0: whole, index, groups } of marked.matchAll(dialect.mark)) {
        const [before, name] = [marked.slice(from, index), groups!.name!];
        length += codePointLength(before);
        spans.push({ start: length, end: (length += codePointLength(name)), type: groups!.type! });
        text += before + name;
        from = index + whole.length;
      }
      text += marked.slice(from);
      const remnant = dialect.remnant.exec(text)?.[0];
      if (remnant) throw problems.error('unclosedMark', { found: remnant }, origin);
      return [labelledPassage(text, spans, origin, context)];
    },
  };
}
