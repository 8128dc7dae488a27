// The streaming run: passages → pieces → drafts → the document's own names → entities, in flat memory.
import type { Control } from '../engine/tag.ts';
import type {
  Entity,
  Hint,
  Sentence,
  SentenceOptions,
  TaggedSentence,
  TypeProbability,
} from '../engine/types.ts';
import type { ModelInfo } from '../model/info.ts';
import { codePointLength } from '../text/offsets.ts';
import { firstWhere, type Range, shifted } from '../text/ranges.ts';
import { type Chunk, chunksOf } from './chunks.ts';
import { mapInOrder } from './in-order.ts';
import { REACH, type TaggingOptions, usesOwnNames } from './options.ts';
import { type Draft, findHints } from './own-names.ts';
import type { Passage } from './passage.ts';
import { ownEntities, type Piece } from './pieces.ts';

/** An engine, or a pool of workers that each run one. */
export interface SentenceTagger {
  info: ModelInfo;
  /** How many calls it can serve at once; 1 by default. */
  parallelism?: number;
  tagSentences(
    sentences: readonly Sentence[],
    options: SentenceOptions,
    control?: Control,
  ): Promise<TaggedSentence[]>;
}

/** What was found in a passage, from its start. Each belongs to the passage that it starts in, and may run past it. */
export interface Findings {
  entities: Entity[];
  hints: Hint[];
  probabilities?: TypeProbability[];
}

interface DraftedPiece extends Draft {
  piece: Piece;
  sentence: Sentence;
  hints: Hint[];
  /** The draft, until it is tagged again with its hints. */
  result: TaggedSentence;
}

type DraftedChunk<P> = Omit<Chunk<P>, 'pieces'> & { pieces: DraftedPiece[] };

/**
 * Each passage with its findings, in order. Passages that follow each other in a file are one document, unless they
 * are standalone. `onProgress` is told how many more characters are done.
 */
export async function* tagPassages<P extends Passage>(
  tagger: SentenceTagger,
  batches: AsyncIterable<readonly P[]> | Iterable<readonly P[]>,
  options: TaggingOptions = {},
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (characters: number) => void } = {},
): AsyncGenerator<(P & Findings)[]> {
  async function tag(sentences: Sentence[], control?: Control): Promise<TaggedSentence[]> {
    signal?.throwIfAborted();
    return sentences.length > 0 ? tagger.tagSentences(sentences, options, { signal, ...control }) : [];
  }

  async function draft(chunk: Chunk<P>): Promise<DraftedChunk<P>> {
    const size = chunk.pieces.reduce((sum, { piece }) => sum + piece.end - piece.start, 0);
    let reported = 0;
    const report = ({ done, total }: { done: number; total: number }): void => {
      const characters = Math.floor((size * done) / total) - reported;
      reported += characters;
      if (characters > 0) onProgress?.(characters);
    };
    const drafts = await tag(
      chunk.pieces.map(({ sentence }) => sentence),
      { onProgress: report },
    );
    report({ done: 1, total: 1 });
    const pieces = chunk.pieces.map(({ piece, sentence, document }, i) => {
      return {
        piece,
        sentence,
        document,
        text: piece.text,
        draft: drafts[i]!,
        result: drafts[i]!,
        hints: [],
      };
    });
    return { ...chunk, pieces };
  }

  async function revise(chunk: DraftedChunk<P>): Promise<DraftedChunk<P>> {
    const hinted = chunk.pieces.filter(({ hints }) => hints.length > 0);
    const results = await tag(hinted.map(({ sentence, hints }) => ({ ...sentence, hints })));
    hinted.forEach((piece, i) => (piece.result = results[i]!));
    return chunk;
  }

  const { parallelism = 1 } = tagger;
  const drafted = mapInOrder(chunksOf(batches, options), parallelism, draft);
  const isRevised = usesOwnNames(options, tagger.info);
  yield* withFindings(isRevised ? mapInOrder(withHints(drafted), parallelism, revise) : drafted, options);
}

/** Holds each chunk back until every name that can reach it is known. */
async function* withHints<P>(chunks: AsyncIterable<DraftedChunk<P>>): AsyncGenerator<DraftedChunk<P>> {
  const waiting: DraftedChunk<P>[] = [];
  let drafts: DraftedPiece[] = [];
  let passed = 0; // how many of the drafts come before the waiting chunks
  for await (const chunk of chunks) {
    waiting.push(chunk);
    drafts = drafts.concat(chunk.pieces);
    for (let first; (first = waiting[0]);) {
      const { pieces } = first;
      const end = passed + pieces.length;
      if (pieces.length > 0 && !chunk.endsDocument && drafts.length < end + REACH) break;
      findHints(drafts, passed, end).forEach((hints, i) => (pieces[i]!.hints = hints));
      passed = Math.min(end, REACH);
      drafts = drafts.slice(end - passed);
      yield waiting.shift()!;
    }
  }
}

/** Hands each piece's findings to their passages, and yields the passages that are complete. */
async function* withFindings<P extends Passage>(
  chunks: AsyncIterable<DraftedChunk<P>>,
  { probabilityFloor }: TaggingOptions,
): AsyncGenerator<(P & Findings)[]> {
  const open: (Range & { passage: P & Findings })[] = [];
  function handOut<Item extends Range>(
    items: readonly Item[],
    piece: Piece,
    listOf: (findings: Findings) => Item[],
  ): void {
    for (const item of items) {
      const { passage, start } = open[firstWhere(open, ({ end }) => end > piece.start + item.start)]!;
      listOf(passage).push(shifted(item, piece.start - start));
    }
  }

  let previous: DraftedPiece | undefined;
  for await (const chunk of chunks) {
    for (const { passage, start, end } of chunk.passages) {
      const findings = {
        entities: [],
        hints: [],
        ...(probabilityFloor !== undefined && { probabilities: [] }),
      };
      open.push({ passage: { ...passage, ...findings }, start, end });
    }
    for (const tagged of chunk.pieces) {
      handOut(ownEntities(tagged, previous), tagged.piece, ({ entities }) => entities);
      handOut(tagged.hints, tagged.piece, ({ hints }) => hints);
      handOut(tagged.result.probabilities ?? [], tagged.piece, ({ probabilities }) => probabilities!);
      previous = tagged;
    }
    const complete = open.splice(
      0,
      firstWhere(open, ({ end }) => end > chunk.end),
    );
    if (complete.length > 0) yield complete.map(({ passage }) => passage);
  }
}

/** `tagPassages` for passages that are all at hand. Progress counts characters. */
export async function tagAll<P extends Passage>(
  tagger: SentenceTagger,
  passages: readonly P[],
  options?: TaggingOptions,
  { signal, onProgress }: Control = {},
): Promise<(P & Findings)[]> {
  const total = passages.reduce((sum, { text }) => sum + codePointLength(text), 0);
  let done = 0;
  const count = (characters: number) => onProgress?.({ done: Math.min((done += characters), total), total });
  const batches: (P & Findings)[][] = [];
  for await (const batch of tagPassages(tagger, [passages], options, { signal, onProgress: count }))
    batches.push(batch);
  if (done < total) onProgress?.({ done: total, total }); // the blanks between sentences
  return batches.flat();
}

/** Each text's entities, with each text a document of its own. */
export async function tagTexts(
  tagger: SentenceTagger,
  texts: readonly string[],
  options?: TaggingOptions,
  control?: Control,
): Promise<Entity[][]> {
  const passages = texts.map((text, i) => ({
    text,
    lineEnd: '',
    origin: { file: '', line: i + 1 },
    standalone: true,
  }));
  return (await tagAll(tagger, passages, options, control)).map(({ entities }) => entities);
}
