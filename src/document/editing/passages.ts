// A reader's passages become one text to edit, and that text becomes passages again for the writers.
import type { Correction, Entity } from '../../engine/types.ts';
import { codePointLength } from '../../text/offsets.ts';
import { firstWhere, type Range, shifted, withoutOverlaps } from '../../text/ranges.ts';
import { isBlank } from '../../text/tokens.ts';
import type { Origin, Passage } from '../passage.ts';
import { annotations, CHECKED, type Layer, overlapping, type PartSource } from './annotations.ts';
import type { Content, TextDocument } from './document.ts';
import { offsetAt } from './offsets.ts';

const LINE_END = /\r{0,2}\n|\r/;

const isNextLine = (before: Origin, origin: Origin): boolean =>
  origin.line === before.line + 1 && origin.file === before.file && origin.page === before.page;

/** A segmented text has several labels a passage, and they leave no character out. */
function labelsEveryWord(passages: readonly Passage[]): boolean {
  const isCovered = ({ text, labels = [] }: Passage): boolean => {
    const characters = [...text];
    for (const { start, end } of labels) characters.fill('', start, end);
    return isBlank(characters.join(''));
  };
  return passages.every(isCovered) && passages.some(({ labels = [] }) => labels.length > 1);
}

/** A labelled passage's spans become its gold spans, and the user's own labels, checked and ready to review. */
export function contentOf(passages: readonly Passage[]): Content {
  const texts: string[] = [];
  const parts: (Range & PartSource)[] = [];
  const [gold, corrections, checked]: [Correction[], Correction[], Correction[]] = [[], [], []];
  let start = 0;
  passages.forEach(({ text, lineEnd, origin, standalone, labels, continues }, n) => {
    const end = start + codePointLength(text);
    const [before, part] = [passages[n - 1], parts.at(-1)];
    const whole = standalone || Boolean(continues || before?.continues) || LINE_END.test(text);
    if (before && !whole && !part!.whole && isNextLine(before.origin, origin)) part!.end = end;
    else parts.push({ start, end, origin, standalone, whole });

    if (labels) {
      const spans = labels.map(({ type, ...range }) => ({
        start: start + range.start,
        end: start + range.end,
        type,
      }));
      for (const span of spans) if (span.type !== null) gold.push(span);
      // Of nested spans, the outer one is shown.
      for (const span of withoutOverlaps(spans.sort((a, b) => b.end - b.start - (a.end - a.start))))
        corrections.push(span);
      if (start < end) checked.push({ start, end, type: null });
    }
    texts.push(text, lineEnd);
    start = end + lineEnd.length;
  });
  const layer = labelsEveryWord(passages) ? 'words' : 'entities';
  return { text: texts.join(''), parts, gold, [layer]: corrections, [CHECKED[layer]]: checked };
}

/** Those of the ordered `items` that start in `range`, counted from its start. */
function startingIn<Item extends Range>(items: readonly Item[], range: Range): Item[] {
  const [first, last] = [range.start, range.end].map((at) => firstWhere(items, ({ start }) => start >= at));
  return items.slice(first, last).map((item) => shifted(item, -range.start));
}

/** Each line, paragraph, cell or record as it now stands, with those of `entities` that start in it. */
export function* passagesOf(
  document: TextDocument,
  layer: Layer = 'entities',
  entities: readonly Entity[] = [],
): Generator<Passage & { entities: Entity[] }> {
  const { text, state, gold } = document;
  const parts = overlapping(state.field(annotations).parts);
  const [nextLineEnd, lineEndHere] = [new RegExp(LINE_END, 'g'), new RegExp(LINE_END, 'y')];
  let origin: Origin = { file: document.name, line: 0 };
  let previous: PartSource | undefined;
  for (let from = 0, next = 0; from < text.length;) {
    while (next < parts.length && parts[next]!.to < from) next++;
    const part = next < parts.length && parts[next]!.from <= from ? parts[next]!.value.source : undefined;
    nextLineEnd.lastIndex = from;
    const to = part?.whole ? parts[next++]!.to : (nextLineEnd.exec(text)?.index ?? text.length);
    lineEndHere.lastIndex = to;
    const lineEnd = lineEndHere.exec(text)?.[0] ?? '';
    origin =
      part && part !== previous
        ? part.origin
        : { ...(part?.origin ?? { file: origin.file }), line: origin.line + 1 };

    const range = { start: offsetAt(state, from), end: offsetAt(state, to) };
    yield {
      text: text.slice(from, to),
      lineEnd,
      ...(part?.whole && !part.standalone && !lineEnd && to < text.length && { continues: true }),
      origin,
      standalone: part?.standalone ?? false,
      entities: startingIn(entities, range),
      corrections: startingIn(document.corrections(layer), range),
      checked: startingIn(document.checked(layer), range).map(({ start, end }) => ({ start, end })),
      ...(gold && { labels: startingIn(gold, range) }),
    };
    [from, previous] = [to + lineEnd.length, part];
  }
}
