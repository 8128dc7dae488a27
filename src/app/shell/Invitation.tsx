import { type ReactNode, useEffect } from 'react';
import { useSelection } from '../document/selection.ts';
import {
  activeDocument,
  addDocuments,
  closeScratch,
  updateDocument,
  useDocuments,
} from '../document/store.ts';
import { useLesson } from '../lesson/store.ts';
import { takeFiles } from '../ui/files.ts';
import { Button, FileButton } from '../ui/index.ts';
import styles from './App.module.css';
import { useMessages } from './messages.ts';

/** Text pasted outside any field opens as a document. */
function takePaste({ target, clipboardData, defaultPrevented }: ClipboardEvent): void {
  const text = clipboardData?.getData('text/plain');
  if (text && !defaultPrevented && !(target as Element).closest('input, textarea')) addDocuments([{ text }]);
}

/** Under an example or an empty text: how to bring one's own text, and one's own model. */
function Welcome({ isExample }: { isExample: boolean }): ReactNode {
  const t = useMessages();
  const isCorrecting = useSelection(({ focus }) => focus !== undefined);
  useEffect(() => {
    addEventListener('paste', takePaste);
    return () => removeEventListener('paste', takePaste);
  }, []);
  if (isCorrecting) return null;
  return (
    <div className={styles.invitation} data-invitation>
      {isExample && (
        <>
          <Button variant="primary" onClick={() => addDocuments([{ text: '' }])}>
            {t.paste}
          </Button>
          <p>{t.example}</p>
        </>
      )}
      <FileButton className={styles.dropZone} multiple onFiles={takeFiles}>
        {t.dropWeights}
      </FileButton>
    </div>
  );
}

/** Under a sentence from a link, which is not saved until the user keeps it. */
function Visit(): ReactNode {
  const t = useMessages();
  const keep = (): void => updateDocument(activeDocument()!.id, { transient: undefined });
  return (
    <div className={styles.invitation}>
      <p>{t.fromLink}</p>
      <Button onClick={keep}>{t.keep}</Button>
      <Button onClick={closeScratch}>{t.leaveLink}</Button>
    </div>
  );
}

/** Says what a text is when it is not the user's own, and what to do next. */
export function Invitation(): ReactNode {
  const transient = useDocuments((state) => activeDocument(state)!.transient);
  const isEmpty = useDocuments((state) => activeDocument(state)!.length === 0);
  const isInLesson = useLesson(({ isOpen }) => isOpen);
  if (transient === 'scratch') return !isInLesson && <Visit />;
  return (transient === 'example' || isEmpty) && <Welcome isExample={!isEmpty} />;
}
