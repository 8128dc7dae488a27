import type { TaggingOptions } from '../../document/options.ts';
import type { TaggedPassage } from '../../document/records.ts';
import type { Entity, ScoredPath } from '../../engine/types.ts';
import type { ModelCard } from '../../model/model.ts';
import { codePointLength, codePointSlicer } from '../../text/offsets.ts';

/** Holds lines of text that must wait for the end of a record or a file. */
export interface Spool {
  add(line: string): void;
  /** Gives them back in order, and forgets them. */
  drain(): Iterable<string>;
}

/** With the options that the text was tagged with. */
export interface WriterOptions extends Pick<TaggingOptions, 'joinLines' | 'find'> {
  model: { name: string; card?: ModelCard };
  severalFiles: boolean;
  /** In memory by default. */
  spool?: Spool;
}

/** Turns records into a file, piece by piece. An over-long line comes in parts, and is written as one record. */
export interface Writer {
  /** What comes before the first record. */
  head?: string;
  /** `nbest` holds the best ways to tag the whole record. */
  write(record: TaggedPassage & { nbest?: readonly ScoredPath[] }): Iterable<string>;
  end?(): Iterable<string>;
}

export function memorySpool(): Spool {
  const lines: string[] = [];
  return { add: (line) => void lines.push(line), drain: () => lines.splice(0) };
}

/** The whole text in order: each entity, and the stretches between them. */
export function* segments({
  text,
  entities,
}: Pick<TaggedPassage, 'text' | 'entities'>): Generator<{ text: string; entity?: Entity }> {
  const [slice, length] = [codePointSlicer(text), codePointLength(text)];
  let at = 0;
  for (const entity of entities) {
    if (entity.start > at) yield { text: slice(at, entity.start) };
    yield { text: entity.text, entity };
    at = entity.end;
  }
  if (at < length) yield { text: slice(at, length) };
}
