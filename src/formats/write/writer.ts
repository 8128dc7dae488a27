import type { Entity } from '../../engine/types.ts';
import type { ModelCard } from '../../model/model.ts';

/** A line, paragraph or cell with its entities, which are in order and count from the start of `text`. */
export interface TaggedPassage {
  text: string;
  entities: readonly Entity[];
  file: string;
  /** Where it starts in its file, from 1. */
  line: number;
  nbest?: readonly Reading[];
}

/** One way to tag a whole passage. */
export interface Reading {
  score: number;
  probability: number;
  tags: string[];
  entities: Entity[];
}

export interface WriterOptions {
  model: { name: string; card?: ModelCard };
  severalFiles: boolean;
}

/** Turns passages into a file, piece by piece. */
export interface Writer {
  /** What comes before the first passage. */
  head?: string;
  write(passage: TaggedPassage): string;
  end?(): Iterable<string>;
}

/** The whole text in order: each entity, and the stretches between them. */
export function* segments({
  text,
  entities,
}: Pick<TaggedPassage, 'text' | 'entities'>): Generator<{ text: string; entity?: Entity }> {
  const characters = [...text];
  let at = 0;
  for (const entity of entities) {
    if (entity.start > at) yield { text: characters.slice(at, entity.start).join('') };
    yield { text: entity.text, entity };
    at = entity.end;
  }
  if (at < characters.length) yield { text: characters.slice(at).join('') };
}
