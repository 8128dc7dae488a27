import type { EditorView } from '@codemirror/view';
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { looksWrapped } from '../../text/sentences.ts';
import { COMMAND_KEY, correctionFor } from '../corrections/shortcuts.ts';
import { activeDocument, findDocument, setMode, updateDocument, useDocuments } from '../document/store.ts';
import { Button, Switch } from '../ui/index.ts';
import { explainReview, mountEditor, searchText } from './editor.ts';
import { useMessages } from './messages.ts';
import styles from './Surface.module.css';

/** As much as `looksWrapped` reads. */
const OPENING = 5000;

function JoinLines(): ReactNode {
  const t = useMessages();
  const { id, joinLines, state, hasGold } = useDocuments(activeDocument)!;
  const opening = state.sliceDoc(0, OPENING);
  const isWrapped = useMemo(() => looksWrapped(opening), [opening]);
  const [declined, setDeclined] = useState<string[]>([]);
  if (!joinLines && (!isWrapped || hasGold || declined.includes(id))) return null;
  return (
    <div className={styles.remark} data-offer={!joinLines || undefined}>
      {!joinLines && <p>{t.looksWrapped}</p>}
      <Switch
        label={t.joinLines}
        checked={joinLines}
        onChange={(joinLines) => updateDocument(id, { joinLines })}
      />
      {!joinLines && (
        <Button variant="quiet" onClick={() => setDeclined([...declined, id])}>
          {t.notWrapped}
        </Button>
      )}
    </div>
  );
}

function commandFor(event: KeyboardEvent, view: EditorView): (() => unknown) | undefined {
  const { mode } = useDocuments.getState();
  const key = event.key.toLowerCase();
  if (event.altKey) return undefined;
  if (!event.ctrlKey && !event.metaKey) {
    const isTyping = event.target === view.contentDOM && /^\S$/u.test(key);
    return isTyping && mode === 'review' ? explainReview : undefined;
  }
  const isCommand = (COMMAND_KEY === '⌘' ? event.metaKey : event.ctrlKey) && !event.shiftKey;
  if (!isCommand) return undefined;
  if (key === 'e') return () => setMode(mode === 'edit' ? 'review' : 'edit');
  return key === 'f' && !(event.target as Element).closest('[data-panel]') ? searchText : undefined;
}

/** No key acts on a text that a panel hides. */
function handleKey(event: KeyboardEvent, view: EditorView): void {
  if (event.defaultPrevented || event.isComposing || view.dom.offsetParent === null) return;
  const command = correctionFor(event) ?? commandFor(event, view);
  if (!command) return;
  event.preventDefault();
  command();
}

/** The text on show, with its highlights. It is edited where it is read. */
export function Surface(): ReactNode {
  const id = useDocuments(({ activeId }) => activeId!);
  const mode = useDocuments((state) => state.mode);
  const parent = useRef<HTMLDivElement>(null);
  const shown = useRef<{ view: EditorView; mode: typeof mode }>(undefined);

  useLayoutEffect(() => {
    const { view, unmount } = mountEditor(id, parent.current!);
    shown.current = { view, mode: useDocuments.getState().mode };
    if (findDocument(id)!.length === 0) view.focus();
    const listener = (event: KeyboardEvent): void => handleKey(event, view);
    addEventListener('keydown', listener);
    return () => (removeEventListener('keydown', listener), unmount());
  }, [id]);

  // Whoever switches the mode wants the keys to act on the text, unless a panel did it for its own keys.
  useEffect(() => {
    if (shown.current!.mode === mode) return;
    shown.current!.mode = mode;
    if (!document.activeElement?.closest('[data-panel]')) shown.current!.view.focus();
  }, [mode]);

  return (
    <>
      <div ref={parent} className={styles.surface} data-mode={mode} data-shortcuts />
      <JoinLines />
    </>
  );
}
