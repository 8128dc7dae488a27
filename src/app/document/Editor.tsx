import { type ClipboardEvent, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { codePointLength } from '../../text/offsets.ts';
import { looksWrapped } from '../../text/sentences.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { Switch } from '../ui/index.ts';
import { editText, selectIn, selectText } from './cursor.ts';
import { sharedEnds } from './edit.ts';
import styles from './Editor.module.css';
import { useMessages } from './messages.ts';
import { applyTyping, asShown, EDITOR_LENGTH, originalIndex, type Passage, passageAt } from './passage.ts';
import { useSelection } from './selection.ts';
import { findDocument, type TextDocument, updateDocument } from './store.ts';
import { analysisOf } from './tagging.ts';

/** The text box, which holds the whole of a short document or the selected passage of a long one. */
export function Editor({ document }: { document: TextDocument }): ReactNode {
  const t = useMessages();
  const box = useRef<HTMLTextAreaElement>(null);
  const composing = useRef(false);
  const selected = useSelection(({ place }) => (place?.documentId === document.id ? place.start : 0));
  // A passage keeps its ends while it is typed in, though its sentences change.
  const [typedIn, setTypedIn] = useState<Passage & { text: string; end: number }>();
  const { id, text } = document;
  const isHeld = typedIn?.text === text && selected >= typedIn.start && selected <= typedIn.end;
  const passage = isHeld ? typedIn : passageAt(analysisOf(document), selected);
  const content = text.slice(passage.index, text.length - passage.tail);
  const isWhole = content.length === text.length;
  const length = useMemo(() => (isWhole ? 0 : codePointLength(text)), [isWhole, text]);

  useLayoutEffect(() => {
    if (!composing.current && box.current!.value !== asShown(content)) box.current!.value = asShown(content);
  });

  const offsetIn = (current: string, shownIndex: number): number =>
    passage.start + codePointLength(current.slice(0, originalIndex(current, shownIndex)));

  function replace(fresh: string, caret: number): void {
    if (fresh === content) return;
    const edited = text.slice(0, passage.index) + fresh + text.slice(text.length - passage.tail);
    try {
      editText(id, edited);
    } catch (error) {
      box.current!.value = asShown(content);
      return reportError(error);
    }
    const fits = fresh.length <= 2 * EDITOR_LENGTH;
    setTypedIn(fits ? { ...passage, text: edited, end: passage.start + codePointLength(fresh) } : undefined);
    selectIn(id, Math.max(passage.start, offsetIn(fresh, caret) - 1));
    const lost = document.corrections.length - findDocument(id)!.corrections.length;
    if (lost > 0) notify(t.dropped(lost), { label: t.undo, run: () => updateDocument(id, document) });
  }

  function commit(): void {
    const { value, selectionEnd } = box.current!;
    const { head, tail } = sharedEnds(asShown(content), value);
    // After a paste, reading starts at the top of it.
    replace(applyTyping(content, value), value.length - head - tail > 20 ? head + 1 : selectionEnd);
  }

  /** A long paste goes straight to the document: the box would take seconds to lay it out. */
  function paste(event: ClipboardEvent<HTMLTextAreaElement>): void {
    const pasted = event.clipboardData.getData('text/plain');
    if (pasted.length <= EDITOR_LENGTH) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    const [from, to] = [originalIndex(content, selectionStart), originalIndex(content, selectionEnd)];
    replace(content.slice(0, from) + pasted + content.slice(to), selectionStart + 1);
  }

  function followCaret(): void {
    const { selectionStart, selectionEnd, value } = box.current!;
    if (composing.current || value !== asShown(content)) return;
    const [start, end] = [offsetIn(content, selectionStart), offsetIn(content, selectionEnd)];
    if (start < end)
      selectText(
        id,
        start,
        content.slice(originalIndex(content, selectionStart), originalIndex(content, selectionEnd)),
      );
    else selectIn(id, Math.max(passage.start, value[selectionStart - 1] === '\n' ? start : start - 1));
  }

  const wrapped = useMemo(() => looksWrapped(text), [text]);
  return (
    <>
      <textarea
        ref={box}
        className={styles.box}
        lang="zh"
        aria-label={t.text}
        placeholder={t.placeholder}
        spellCheck={false}
        autoFocus={text === ''}
        onCompositionStart={() => (composing.current = true)}
        onCompositionEnd={() => ((composing.current = false), commit())}
        onInput={() => composing.current || commit()}
        onPaste={paste}
        onClick={followCaret}
        onKeyUp={({ key }) => /^(Arrow|Home|End|Page)/.test(key) && followCaret()}
      />
      {!isWhole && <small className={styles.remark}>{t.passage(passage.start + 1, length)}</small>}
      {(wrapped || document.joinLines) && (
        <div className={styles.remark} data-offer={!document.joinLines || undefined}>
          {!document.joinLines && <p>{t.looksWrapped}</p>}
          <Switch
            label={t.joinLines}
            checked={document.joinLines}
            onChange={(joinLines) => updateDocument(id, { joinLines })}
          />
        </div>
      )}
    </>
  );
}
