// An edited text becomes passages again, for the writers.
import type { Entity } from '../../engine/types.ts';
import { firstWhere, type Range, shifted } from '../../text/ranges.ts';
import type { Origin, Passage } from '../passage.ts';
import { annotations, type Layer, overlapping, type PartSource } from './annotations.ts';
import type { TextDocument } from './document.ts';
import { offsetAt } from './offsets.ts';

const LINE_END = /\r{0,2}\n|\r/;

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
