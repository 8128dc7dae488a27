import { useMessages } from './messages.ts';
import type { TextDocument } from './store.ts';

/** A document's name or, for one that was typed, its first words. */
export function titleOf({ name, state }: TextDocument): string {
  return name || /[\p{L}\p{N}]{1,12}/u.exec(state.sliceDoc(0, 200))?.[0] || useMessages.current().untitled;
}
