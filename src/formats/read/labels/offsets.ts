import type { Label } from '../../../document/passage.ts';
import type { Place, Problem } from '../../../errors.ts';
import { codePointLength, codePointSlicer } from '../../../text/offsets.ts';
import { type OffsetConvention, problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import type { FoundSpan } from './shapes.ts';
import type { TokenisedText } from './tags.ts';

type PlacedSpan = FoundSpan & { start: number; end: number };
type Text = Pick<TokenisedText, 'text'> & Partial<TokenisedText>;

const CONVENTIONS: OffsetConvention[] = [
  'code-points',
  'inclusive',
  'utf-16',
  'tokens',
  'tokens-inclusive',
  'utf-16-inclusive',
  'utf-8',
];

/** The code point at each offset that falls between two, where `widthOf` gives a character's units. */
function boundaries(text: string, widthOf: (code: number) => number): Map<number, number> {
  const map = new Map([[0, 0]]);
  let offset = 0;
  for (const character of text) map.set((offset += widthOf(character.codePointAt(0)!)), map.size);
  return map;
}

/** The spans in code points with the end exclusive, if under this convention all lie in the text and fit their names. */
function convert(
  spans: PlacedSpan[],
  { text, starts, ends }: Text,
  convention: OffsetConvention,
): PlacedSpan[] | undefined {
  const [length, slice] = [codePointLength(text), codePointSlicer(text)];
  const units = convention.startsWith('utf-16')
    ? boundaries(text, (code) => (code > 0xffff ? 2 : 1))
    : convention === 'utf-8'
      ? boundaries(text, (code) => (code < 0x80 ? 1 : code < 0x800 ? 2 : code <= 0xffff ? 3 : 4))
      : undefined;
  const converted: PlacedSpan[] = [];
  for (const span of spans) {
    const past = span.end + Number(convention.endsWith('inclusive'));
    const [start, end] = convention.startsWith('tokens')
      ? [starts?.[span.start], ends?.[past - 1]]
      : units
        ? [units.get(span.start), units.get(past)]
        : [span.start, past];
    if (start === undefined || end === undefined || start < 0 || start >= end || end > length)
      return undefined;
    if (span.name !== undefined && squeezed(slice(start, end)) !== squeezed(span.name)) return undefined;
    converted.push({ ...span, start, end });
  }
  return converted;
}

/** Tools differ in the white space that they keep in a span's own text. */
export const squeezed = (name: string): string => name.replace(/\s|\\n/g, '');

/**
 * A function that places one record's spans in its text. A span's own text settles how the file counts, and the
 * file's later records are then read the same way. `isTokens` says that the text came as a list of tokens.
 */
export function createSpanPlacer({
  options,
  notify,
}: ReadContext): (spans: FoundSpan[], text: Text, place: Place, isTokens?: boolean) => Label[] {
  let settled: OffsetConvention | undefined = options.offsets;

  function byOffsets(spans: PlacedSpan[], text: Text, place: Place, isTokens: boolean): PlacedSpan[] {
    const usual = isTokens
      ? settled?.endsWith('inclusive')
        ? 'tokens-inclusive'
        : 'tokens'
      : (settled ?? 'code-points');
    const isQuoted = spans.some(({ name }) => name !== undefined);
    const others: OffsetConvention[] = isQuoted
      ? CONVENTIONS
      : settled
        ? []
        : [isTokens ? 'code-points' : 'utf-16'];
    for (const convention of [usual, ...others]) {
      const converted = convert(spans, text, convention);
      if (!converted) continue;
      if (convention !== usual)
        notify(problems.notice('offsets', { convention: (settled = convention) }, place));
      else if (!settled && !isTokens && /[\ud800-\udbff]/.test(text.text))
        checkAgainstUtf16(spans, text, place, isQuoted);
      return converted;
    }
    const { start, end, name } = spans.find((span) => !convert([span], text, usual))!;
    const length = codePointLength(text.text);
    if (name === undefined || start < 0 || end > length)
      throw problems.error('spanOutside', { start, end, length }, place);
    throw problems.error(
      'spanMismatch',
      { start, end, name, found: codePointSlicer(text.text)(start, end) },
      place,
    );
  }

  /** After an emoji the two counts part. Unless only code points fit, the user must choose. */
  function checkAgainstUtf16(spans: PlacedSpan[], text: Text, place: Place, isQuoted: boolean): void {
    const other = convert(spans, text, 'utf-16');
    if (!other) return void (settled = 'code-points');
    const i = spans.findIndex(({ start, end }, i) => start !== other[i]!.start || end !== other[i]!.end);
    if (i < 0 || isQuoted) return;
    const [asCodePoints, asUtf16] = [spans[i]!, other[i]!].map(({ start, end }) =>
      codePointSlicer(text.text)(start, end),
    );
    notify(problems.notice('unsureOffsets', { asCodePoints: asCodePoints!, asUtf16: asUtf16! }, place));
  }

  return (spans, text, place, isTokens = false) => {
    const placed = spans.filter((span): span is PlacedSpan => span.start !== undefined);
    const named = spans.filter(({ start }) => start === undefined);
    if (named.length > 0) notify(problems.notice('locatedNames', {}, place));
    const all = (placed.length > 0 ? byOffsets(placed, text, place, isTokens) : []).concat(
      named.length > 0 ? byNames(named, text.text, place) : [],
    );
    const distinct = new Map(all.map((span) => [`${span.start} ${span.end} ${span.type}`, span]));
    return Array.from(distinct.values(), ({ start, end, type, source }) => ({
      start,
      end,
      type,
      ...(source && { source }),
    }));
  };
}

/**
 * Watches spans that do not quote their text for signs that their ends are inclusive: none reaches its text's end,
 * and far more are one character long than names are.
 */
export function createEndChecker({ options, notify }: ReadContext): {
  add(labels: Label[], text: string, place: Place): void;
  check(): void;
} {
  let [count, singles, isExclusive] = [0, 0, options.offsets !== undefined];
  let example: Problem | undefined;
  return {
    add(labels, text, place) {
      if (isExclusive) return;
      const characters = [...text];
      for (const { start, end } of labels) {
        count++;
        isExclusive ||= end === characters.length;
        if (end - start > 1) continue;
        singles++;
        const [asExclusive, asInclusive] = [end, end + 1].map((past) =>
          characters.slice(start, past).join(''),
        );
        example ??= problems.notice(
          'unsureEnds',
          { asExclusive: asExclusive!, asInclusive: asInclusive! },
          place,
        );
      }
    },
    check() {
      if (!isExclusive && singles > 1 && singles > count / 4) notify(example!);
    },
  };
}

/** Every occurrence of each name. One inside a longer name counts only if the name occurs nowhere else. */
function byNames(spans: FoundSpan[], text: string, place: Place): PlacedSpan[] {
  const codePointAt = boundaries(text, (code) => (code > 0xffff ? 2 : 1));
  const coveredBy = new Uint32Array(text.length); // the length of the longest name over each unit
  return spans
    .toSorted((a, b) => b.name!.length - a.name!.length)
    .flatMap((span) => {
      const name = span.name!;
      const indices: number[] = [];
      for (let at = 0; name && (at = text.indexOf(name, at)) >= 0; at += name.length) {
        if (codePointAt.has(at) && codePointAt.has(at + name.length)) indices.push(at);
      }
      if (indices.length === 0) throw problems.error('nameNotInText', { name }, place);
      const free = indices.filter((at) =>
        coveredBy.subarray(at, at + name.length).every((length) => length <= name.length),
      );
      for (const at of free) coveredBy.fill(name.length, at, at + name.length);
      return (free.length > 0 ? free : indices).map((at) => ({
        ...span,
        start: codePointAt.get(at)!,
        end: codePointAt.get(at + name.length)!,
      }));
    });
}
