import type { Span } from '../../crf/spans.ts';
import type { TaggedPassage } from '../../document/records.ts';
import { LINE_BREAK } from '../read/lines.ts';
import { codePointLength } from '../../text/offsets.ts';

type Passage<Item> = Omit<TaggedPassage, 'entities'> & { entities: Item[] };

/** A tagged document line by line, as `zhuanming tag` gives it. Lines that an entity runs across stay together. */
export function* passagesOf<Item extends Span>(
  file: string,
  text: string,
  entities: readonly Item[],
): Generator<Passage<Item>> {
  let from = { index: 0, offset: 0, line: 1, entity: 0 };
  const at = { ...from };

  function passageUntil(index: number): Passage<Item> {
    const own = entities
      .slice(from.entity, at.entity)
      .map((entity) => ({ ...entity, start: entity.start - from.offset, end: entity.end - from.offset }));
    return {
      text: text.slice(from.index, index),
      entities: own,
      lineEnd: '\n',
      origin: { file, line: from.line },
      standalone: false,
    };
  }

  for (const { index, 0: lineBreak } of text.matchAll(new RegExp(LINE_BREAK, 'g'))) {
    const end = at.offset + codePointLength(text.slice(at.index, index));
    Object.assign(at, { index: index + lineBreak.length, offset: end + lineBreak.length, line: at.line + 1 });
    while (at.entity < entities.length && entities[at.entity]!.start < at.offset) at.entity++;
    if (at.entity > from.entity && entities[at.entity - 1]!.end > end) continue;
    yield passageUntil(index);
    from = { ...at };
  }
  at.entity = entities.length;
  if (from.index < text.length) yield passageUntil(text.length);
}
