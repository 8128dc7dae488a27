import { stepHistory } from '../document/labelling.ts';
import { selectIn } from '../document/selection.ts';
import { useDocuments } from '../document/store.ts';
import { applyToAll, currentTarget, resize, setType, stepFocus } from './commands.ts';
import { offeredTypes } from './types.ts';

export const COMMAND_KEY = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl';

const TYPING = 'textarea, select, input:not([type=radio], [type=checkbox])';
const ARROWS: Record<string, 1 | -1> = { arrowleft: -1, arrowright: 1 };

/** What a key does, if anything. Undo and redo work anywhere; the rest in review, inside `data-shortcuts`. */
export function correctionFor(event: KeyboardEvent): (() => unknown) | undefined {
  const { shiftKey, altKey } = event;
  const { activeId: id, mode } = useDocuments.getState();
  const [key, element] = [event.key.toLowerCase(), event.target as Element];
  if (!id || element.matches(TYPING)) return undefined;
  if (event.ctrlKey || event.metaKey) {
    if (key === 'z' || key === 'y') return () => stepHistory(id, key === 'y' || shiftKey ? 'redo' : 'undo');
    return undefined;
  }
  if (mode !== 'review' || (element !== document.body && !element.closest('[data-shortcuts]')))
    return undefined;

  const step = ARROWS[key];
  if (step && !shiftKey && !altKey) return () => stepFocus(step);
  const target = currentTarget();
  if (!target) return undefined;
  if (step && shiftKey) return () => resize(target, altKey ? 'start' : 'end', step);
  if (altKey) return undefined;
  const type = key === 'enter' && !element.matches('button') ? target.type : offeredTypes()[Number(key) - 1];
  if (typeof type === 'string') return () => setType(target, type);
  if (key === 'delete' || key === 'backspace') return () => setType(target, null);
  if (key === 'a') return () => applyToAll(target);
  if (key === 'escape' && !document.querySelector(':popover-open'))
    return () => selectIn(id, target.range.start);
  return undefined;
}
