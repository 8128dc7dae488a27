import type { ReactNode } from 'react';
import { useLanguage } from '../i18n/index.ts';
import { notify } from '../ui/alerts.ts';
import { takeFiles } from '../shell/drop.ts';
import { Button, FileButton, formatCount, Icon, MenuItem, Popover } from '../ui/index.ts';
import styles from './Editor.module.css';
import { EXAMPLES, openExample } from './examples.ts';
import { useMessages } from './messages.ts';
import { addDocuments, closeDocument, showDocument, type TextDocument, useDocuments } from './store.ts';

/** Above the text box: the open documents, and the ways to get another. */
export function DocumentBar({ document }: { document: TextDocument }): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const documents = useDocuments((state) => state.documents);
  const nameOf = ({ name, text }: TextDocument): string =>
    name || /[\p{L}\p{N}]{1,12}/u.exec(text.slice(0, 200))?.[0] || t.untitled;

  function close(closed: TextDocument): void {
    closeDocument(closed.id);
    if (closed.example || closed.text === '') return;
    notify(t.closed(nameOf(closed)), { label: t.undo, run: () => addDocuments([closed]) });
  }

  const current = (
    <>
      <span>{nameOf(document)}</span>
      {documents.length > 1 && <small>{`${documents.indexOf(document) + 1}/${documents.length}`}</small>}
      <Icon name="down" />
    </>
  );
  return (
    <div className={styles.bar}>
      <Popover label={current} className={styles.current} width={320} data-documents>
        {documents.map((entry) => (
          <div key={entry.id} className={styles.entry}>
            <MenuItem aria-current={entry === document} onClick={() => showDocument(entry.id)}>
              <span>{nameOf(entry)}</span>
              <small>{formatCount(entry.text.length)}</small>
            </MenuItem>
            <Button variant="quiet" aria-label={t.close(nameOf(entry))} onClick={() => close(entry)}>
              <Icon name="close" />
            </Button>
          </div>
        ))}
      </Popover>
      <Button
        variant="quiet"
        aria-label={t.create}
        title={t.create}
        onClick={() => addDocuments([{ name: '', text: '' }])}
      >
        <Icon name="plus" />
      </Button>
      <Popover label={t.examples} width={200}>
        {EXAMPLES.map((example) => (
          <MenuItem key={example.title.en} onClick={() => openExample(example)}>
            {example.title[language]}
          </MenuItem>
        ))}
      </Popover>
      <FileButton variant="quiet" title={t.openHint} multiple onFiles={takeFiles}>
        {t.open}
      </FileButton>
    </div>
  );
}
