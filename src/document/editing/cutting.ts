import type { EditorState } from '@codemirror/state';
import { shifted } from '../../text/ranges.ts';
import { cutPieces, LOOKAHEAD, type Piece } from '../pieces.ts';
import { annotations, type Layer, overlapping, type Part } from './annotations.ts';
import type { TextDocument } from './document.ts';
import { labelsOf } from './labels.ts';
import { offsetAt } from './offsets.ts';

/** A piece whose offsets are the whole text's. */
export interface PlacedPiece extends Piece {
  /** The row or record that it lies in, which is a document of its own. */
  scope: Part | undefined;
}

/** The stretch from `from` on that no sentence runs out of: the rest of a row, or the text before the next one. */
function scopeFrom(
  state: EditorState,
  from: number,
  limit: number,
): { to: number; scope?: Part } | undefined {
  const { parts } = state.field(annotations);
  for (const cursor = parts.iter(from); cursor.value && cursor.from < limit; cursor.next()) {
    if (!cursor.value.source.standalone || cursor.to <= from) continue;
    return cursor.from <= from ? { to: cursor.to, scope: cursor.value } : { to: cursor.from };
  }
  return undefined;
}

/** The pieces from the position `from` on, where one must start. It reads the text a slice at a time. */
export function* piecesFrom(document: TextDocument, layer: Layer, from: number): Generator<PlacedPiece> {
  const { state, joinLines } = document;
  for (let reach = 4 * LOOKAHEAD; from < document.length;) {
    const { to: scopeEnd = document.length, scope } = scopeFrom(state, from, from + reach) ?? {};
    let to = Math.min(scopeEnd, from + reach);
    to = Math.min(scopeEnd, overlapping(state.field(annotations)[layer], to, to)[0]?.to ?? to);
    const start = offsetAt(state, from);
    const corrections = labelsOf(state, layer, { start, end: offsetAt(state, to) });

    let trustedUntil = to;
    const slice = state.doc.sliceString(from, to);
    const inSlice = corrections.map((correction) => shifted(correction, -start));
    const pieces = [...cutPieces(slice, { joinLines }, inSlice)];
    if (to < scopeEnd) {
      const doubtful = pieces.findIndex(({ index }, n) => index + LOOKAHEAD > slice.length || !pieces[n + 1]);
      trustedUntil = from + (pieces.splice(doubtful)[0]?.index ?? 0);
    }
    for (const { text, continues, ...piece } of pieces)
      yield {
        start: start + piece.start,
        end: start + piece.end,
        index: from + piece.index,
        text,
        continues,
        scope,
      };
    if (trustedUntil === from) reach *= 2;
    from = trustedUntil;
  }
}
