import type { EditorView } from '@codemirror/view';
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import { looksWrapped } from '../../text/sentences.ts';
import { COMMAND_KEY } from '../corrections/shortcuts.ts';
import { activeDocument, findDocument, setMode, updateDocument, useDocuments } from '../document/store.ts';
import { reportError } from '../ui/alerts.ts';
import { Switch } from '../ui/index.ts';
import { mountEditor } from './editor.ts';
import { useMessages } from './messages.ts';
import styles from './Surface.module.css';

/** As much as `looksWrapped` reads. */
const OPENING = 5000;

function JoinLines(): ReactNode {
  const t = useMessages();
  const { id, joinLines, state, hasGold } = useDocuments(activeDocument)!;
  const opening = state.sliceDoc(0, OPENING);
  const isWrapped = useMemo(() => looksWrapped(opening), [opening]);
  if (!joinLines && (!isWrapped || hasGold)) return null;
  return (
    <div className={styles.remark} data-offer={!joinLines || undefined}>
      {!joinLines && <p>{t.looksWrapped}</p>}
      <Switch
        label={t.joinLines}
        checked={joinLines}
        onChange={(joinLines) => updateDocument(id, { joinLines })}
      />
    </div>
  );
}

function handleKey(event: KeyboardEvent, view: EditorView): void {
  const isInPanel = (event.target as Element).closest('[data-panel]') !== null;
  if (
    !(COMMAND_KEY === '⌘' ? event.metaKey : event.ctrlKey) ||
    event.altKey ||
    event.shiftKey ||
    event.defaultPrevented ||
    isInPanel
  )
    return;
  if (view.dom.offsetParent === null || (event.key !== 'f' && event.key !== 'e')) return;
  event.preventDefault();
  if (event.key === 'f')
    return void import('./search.ts').then(({ openSearch }) => openSearch(view), reportError);
  setMode(useDocuments.getState().mode === 'edit' ? 'review' : 'edit');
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
