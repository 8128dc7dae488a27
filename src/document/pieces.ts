import type { Correction, Entity, Sentence, TaggedSentence } from '../engine/types.ts';
import { codePointLength } from '../text/offsets.ts';
import { type Range, shifted, touching } from '../text/ranges.ts';
import { type SplitOptions, splitSentences } from '../text/sentences.ts';
import { isBlank } from '../text/tokens.ts';

/** What the model reads at once: a sentence, or a part of one that is too long. */
export interface Piece extends Range {
  text: string;
  /** Where it starts in UTF-16 units. */
  index: number;
  /** Whether its sentence goes on after it. */
  continues: boolean;
}

/** What the user has settled in a text, in order. */
export interface Review {
  corrections?: readonly Correction[];
  /** The stretches that hold no entity but their corrections. */
  checked?: readonly Range[];
}

// In UTF-16 units.
const LONGEST_PIECE = 1000;
const SHORTEST_CUT = 500;
/** The model reads this far past a cut, so that no name is lost at it. */
const MARGIN = 96;
/** Text this far from a piece's start cannot change the piece or its margins. */
export const LOOKAHEAD = LONGEST_PIECE + 2 * MARGIN;

/** A text's pieces. None ends inside a correction, and cutting again from any of them gives the same ones. */
export function* cutPieces(
  text: string,
  options: SplitOptions,
  corrections: readonly Range[] = [],
): Generator<Piece> {
  for (const sentence of splitSentences(text, options, corrections)) {
    let { start, index } = sentence;
    for (const last = index + sentence.text.length; index < last;) {
      let cut = last - index > LONGEST_PIECE ? bestCut(text, index) : last;
      let end = start + codePointLength(text.slice(index, cut));
      const [crossed] = cut < last ? touching(corrections, { start: end, end }) : [];
      for (; crossed && end < crossed.end && cut < last; end++) cut = wholeCharacter(text, cut + 1);
      const part = text.slice(index, cut);
      if (!isBlank(part)) yield { start, end, index, text: part, continues: cut < last };
      [start, index] = [end, cut];
    }
  }
}

const PAUSE = /[，、；：\s]/;
const BAD_START = /[\s\p{P}\udc00-\udfff]/u;

/** Chosen by the text around it and not by counting, so that after an edit the later cuts stay where they were. */
function bestCut(text: string, from: number): number {
  let [best, bestScore] = [from + LONGEST_PIECE, -1];
  for (let cut = from + SHORTEST_CUT; cut <= from + LONGEST_PIECE; cut++) {
    let hash = 0;
    for (let at = cut - 4; at < cut; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
    const [before, after] = [text[cut - 1]!, text[cut]!];
    const fitness = BAD_START.test(after) ? 0 : PAUSE.test(before) ? 3 : after > '\x7f' ? 2 : 1;
    const score = fitness * 2 ** 32 + (hash >>> 0);
    if (score >= bestScore) [best, bestScore] = [cut, score];
  }
  return wholeCharacter(text, best);
}

/** Moves a UTF-16 index off the middle of a surrogate pair. */
function wholeCharacter(text: string, index: number): number {
  return text.codePointAt(index - 1)! > 0xffff ? index + 1 : index;
}

type Placed = Omit<Piece, 'index'>;

const runsInto = (piece: Placed | undefined, next: Placed | undefined): boolean =>
  piece !== undefined && piece.continues && piece.end === next?.start;

/** All that the engine needs to tag a piece, given its neighbours. Equal sentences get equal results. */
export function sentenceOf(
  piece: Placed,
  previous: Placed | undefined,
  next: Placed | undefined,
  { corrections = [], checked = [] }: Review = {},
): Sentence {
  const sentence: Sentence = { text: piece.text };
  if (previous && runsInto(previous, piece))
    sentence.before = previous.text.slice(wholeCharacter(previous.text, previous.text.length - MARGIN));
  if (next && runsInto(piece, next)) sentence.after = next.text.slice(0, wholeCharacter(next.text, MARGIN));

  const start = piece.start - codePointLength(sentence.before ?? '');
  const end = piece.end + codePointLength(sentence.after ?? '');
  const inSentence = <Item extends Range>(items: readonly Item[]): Item[] =>
    touching(items, { start, end }).map((item) =>
      shifted({ ...item, start: Math.max(item.start, start), end: Math.min(item.end, end) }, -piece.start),
    );
  const [corrected, settled] = [inSentence(corrections), inSentence(checked)];
  if (corrected.length > 0) sentence.corrections = corrected;
  if (settled.length > 0) sentence.checked = settled;
  return sentence;
}

interface TaggedPiece {
  piece: Placed;
  result: TaggedSentence;
}

/** A piece's entities, from its start. One that crosses a cut belongs to the piece in which it starts. */
export function ownEntities({ piece, result }: TaggedPiece, previous?: TaggedPiece): Entity[] {
  if (!previous || !runsInto(previous.piece, piece)) return result.entities;
  const taken = Math.max(0, previous.piece.start + (previous.result.entities.at(-1)?.end ?? 0) - piece.start);
  return result.entities.flatMap((entity) => {
    if (entity.start >= taken) return entity;
    // The two readings of the cut may differ. What the earlier one left over is still tagged.
    const text = [...entity.text]
      .slice(taken - entity.start)
      .join('')
      .trimStart();
    return text ? { ...entity, start: entity.end - codePointLength(text), text } : [];
  });
}
