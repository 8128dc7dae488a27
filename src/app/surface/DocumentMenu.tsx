import type { ReactNode } from 'react';
import { discardClosed, reopen, useClosed } from '../document/closed.ts';
import { EXAMPLES, openExample } from '../document/examples.ts';
import {
  activeDocument,
  addDocuments,
  closeDocument,
  findDocument,
  showDocument,
  type TextDocument,
  useDocuments,
} from '../document/store.ts';
import { titleOf } from '../document/title.ts';
import { useLanguage } from '../i18n/index.ts';
import { notify } from '../ui/alerts.ts';
import { Button, formatCount, Icon, MenuItem, Popover } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './TextBar.module.css';

function close(documents: readonly TextDocument[]): void {
  const t = useMessages.current();
  closeDocument(...documents.map(({ id }) => id));
  const own = documents.filter(({ transient, length }) => !transient && length > 0);
  if (own.length === 0) return;
  const message = own.length === 1 ? t.closed(titleOf(own[0]!)) : t.closedSeveral(own.length);
  notify(message, { label: t.undo, run: () => addDocuments(own.filter(({ id }) => !findDocument(id))) });
}

function Entries(): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const documents = useDocuments((state) => state.documents);
  const activeId = useDocuments((state) => state.activeId);
  const closed = useClosed((state) => state.closed);
  return (
    <>
      {documents.map((entry) => (
        <div key={entry.id} className={styles.entry}>
          <MenuItem aria-current={entry.id === activeId} onClick={() => showDocument(entry.id)}>
            <span>{titleOf(entry)}</span>
            <small>{formatCount(entry.length)}</small>
          </MenuItem>
          <Button variant="quiet" aria-label={t.close(titleOf(entry))} onClick={() => close([entry])}>
            <Icon name="close" />
          </Button>
        </div>
      ))}
      {documents.length > 2 && <MenuItem onClick={() => close(documents)}>{t.closeAll}</MenuItem>}
      <h3 className={styles.heading}>{t.examples}</h3>
      {EXAMPLES.map((example) => (
        <MenuItem key={example.title.en} onClick={() => openExample(example)}>
          {example.title[language]}
        </MenuItem>
      ))}
      {closed.length > 0 && <h3 className={styles.heading}>{t.recentlyClosed}</h3>}
      {closed.map(({ id, title, time }) => (
        <div key={id} className={styles.entry} data-closed>
          <MenuItem onClick={() => reopen(id)}>
            <span>{title}</span>
            <small>
              {new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' })}
            </small>
          </MenuItem>
          <Button
            variant="quiet"
            aria-label={t.discard(title)}
            title={t.discard(title)}
            onClick={() => discardClosed(id)}
          >
            <Icon name="trash" />
          </Button>
        </div>
      ))}
    </>
  );
}

/** The open documents, the examples, and the documents that were closed. */
export function DocumentMenu(): ReactNode {
  useMessages(); // an untitled document's name follows the language
  const document = useDocuments(activeDocument)!;
  const documents = useDocuments((state) => state.documents);
  const label = (
    <>
      <span>{titleOf(document)}</span>
      {documents.length > 1 && <small>{`${documents.indexOf(document) + 1}/${documents.length}`}</small>}
      <Icon name="down" />
    </>
  );
  return (
    <Popover label={label} className={styles.current} width={340} data-documents>
      <Entries />
    </Popover>
  );
}
