import { create } from 'zustand';
import { overlaps, type Range } from '../../text/ranges.ts';
import type { Card } from './store.ts';

/** The characters of the card that are selected, from `anchor` to `head` with both ends in. Each card starts with none. */
interface CursorState {
  at?: { anchor: number; head: number };
}

export const useCursor = create<CursorState>(() => ({}));

export const placeCursor = (at: CursorState['at']): void => useCursor.setState({ at });

/** The selected characters or, where the cursor rests on a name, that name. */
export function selectionIn({ names }: Card, { at } = useCursor.getState()): Range | undefined {
  if (!at) return undefined;
  const range = { start: Math.min(at.anchor, at.head), end: Math.max(at.anchor, at.head) + 1 };
  return (at.anchor === at.head && names.find((name) => overlaps(name, range))) || range;
}

/** Moves by a character, round the ends of the sentence unless it is selecting. */
export function moveCursor({ start, end }: Card, step: 1 | -1, isSelecting: boolean): void {
  const length = end - start;
  const { at } = useCursor.getState();
  if (at && isSelecting)
    return placeCursor({ ...at, head: Math.max(0, Math.min(length - 1, at.head + step)) });
  const head = at ? (at.head + step + length) % length : step > 0 ? 0 : length - 1;
  placeCursor({ anchor: head, head });
}
