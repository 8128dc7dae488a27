import type { Entity, Hint } from '../engine/types.ts';
import { codePointLength, codePointSlicer } from '../text/offsets.ts';
import { type Range, shifted } from '../text/ranges.ts';
import { isOpenLine, startsParagraph } from '../text/sentences.ts';
import type { Passage } from './passage.ts';

/** A passage with its entities, which are in order and count from the start of `text`. */
export interface TaggedPassage extends Passage {
  entities: readonly Entity[];
  hints?: readonly Hint[];
  /** For a later part of an over-long line, where it starts in that line. */
  offset?: number;
  /** Its own document's choice, where documents that differ in it are exported together. */
  joinLines?: boolean;
}

const RANGE_LISTS = ['entities', 'hints', 'corrections', 'checked'] as const;
/** Bounds what is held back when wrapped lines never end a sentence. */
const LONGEST_JOINED = 100_000;

/**
 * Turns passages into an export's records, none of whose ranges runs past its end. Lines stay together where a range
 * or, with `joinLines`, a sentence runs across them. An over-long line stays in parts unless `wholeLines`
 * asks for it in one. The call without a passage gives what is left.
 */
export function createRecordJoiner({
  joinLines = false,
  wholeLines = false,
}: {
  joinLines?: boolean;
  wholeLines?: boolean;
}): (passage?: TaggedPassage) => TaggedPassage[] {
  let open: TaggedPassage | undefined;
  return (passage) => {
    const records: TaggedPassage[] = [];
    if (open && passage && (open.continues || overruns(open) || isWrapped(open, passage)))
      passage = joined(open, passage);
    else if (open) records.push(open);
    open = passage;

    if (passage?.continues && !wholeLines) {
      const [head, tail] = divided(passage);
      if (head.text) records.push(head);
      open = tail;
    } else if (passage && !passage.continues && !overruns(passage) && !mayWrap(passage, joinLines)) {
      records.push(passage);
      open = undefined;
    }
    return records;
  };
}

function overruns(passage: TaggedPassage): boolean {
  const length = codePointLength(passage.text);
  return RANGE_LISTS.some((list) => (passage[list]?.at(-1)?.end ?? 0) > length);
}

function mayWrap(passage: TaggedPassage, byDefault: boolean): boolean {
  const { text, standalone, joinLines = byDefault } = passage;
  return joinLines && !standalone && text.length <= LONGEST_JOINED && isOpenLine(text);
}

function isWrapped(line: Passage, next: Passage): boolean {
  return line.origin.file === next.origin.file && !next.standalone && !startsParagraph(next.text);
}

function joined(first: TaggedPassage, second: TaggedPassage): TaggedPassage {
  const lead = first.text + first.lineEnd;
  const by = codePointLength(lead);
  const lists = RANGE_LISTS.map((list) => {
    const moved = second[list]?.map((range: Range) => shifted(range, by));
    return [list, [...(first[list] ?? []), ...(moved ?? [])]];
  });
  const { lineEnd, continues } = second;
  return { ...first, ...Object.fromEntries(lists), text: lead + second.text, lineEnd, continues };
}

/** A part of an over-long line, up to the ranges that run past its end, and the rest. */
function divided(part: TaggedPassage): [TaggedPassage, TaggedPassage] {
  const length = codePointLength(part.text);
  const ranges = RANGE_LISTS.flatMap((list): readonly Range[] => part[list] ?? []);
  let cut = length;
  for (const { start, end } of ranges.sort((a, b) => b.start - a.start))
    if (start < cut && cut < end) cut = start;

  const slice = codePointSlicer(part.text);
  const between = (from: number, to: number): TaggedPassage => {
    const lists = RANGE_LISTS.map((list) => {
      const own = (part[list] ?? []).filter(({ start }: Range) => start >= from && start < to);
      return [list, own.map((range) => shifted(range, -from))];
    });
    return {
      ...part,
      ...Object.fromEntries(lists),
      text: slice(from, to),
      offset: (part.offset ?? 0) + from,
    };
  };
  return [between(0, cut), between(cut, length)];
}
