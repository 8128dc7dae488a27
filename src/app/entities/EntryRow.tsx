import { type ReactNode, useState } from 'react';
import { codePointSlicer } from '../../text/offsets.ts';
import { selectIn } from '../document/selection.ts';
import { shifted } from '../../text/ranges.ts';
import { useDocuments } from '../document/store.ts';
import { titleOf } from '../document/title.ts';
import { Button, formatCount, formatPercent, TypeChip, typeStyle } from '../ui/index.ts';
import { type IndexEntry, type Occurrence, type Order, orderedOccurrences } from './entries.ts';
import styles from './IndexPanel.module.css';
import { useMessages } from './messages.ts';

const [FIRST_CONTEXTS, MORE_CONTEXTS] = [5, 50];
const [BEFORE, AFTER] = [7, 30];

export const jumpTo = ({ analysis, piece, entity }: Occurrence): void =>
  selectIn(analysis.document.id, shifted(entity, piece.start));

function Context({ occurrence }: { occurrence: Occurrence }): ReactNode {
  const { analysis, piece, entity } = occurrence;
  const isOneOfMany = useDocuments(({ documents }) => documents.length > 1);
  const slice = codePointSlicer(piece.text);
  return (
    <button className={styles.context} onClick={() => jumpTo(occurrence)}>
      <span lang="zh">
        {entity.start > BEFORE && '…'}
        {slice(Math.max(0, entity.start - BEFORE), entity.start)}
        <b style={typeStyle(entity.type)}>{entity.text}</b>
        {slice(entity.end, entity.end + AFTER)}
      </span>
      {isOneOfMany && <small className={styles.source}>{titleOf(analysis.document)}</small>}
      <small>{formatPercent(entity.confidence)}</small>
    </button>
  );
}

function Contexts({ occurrences }: { occurrences: Occurrence[] }): ReactNode {
  const t = useMessages();
  const [shown, setShown] = useState(FIRST_CONTEXTS);
  const hidden = occurrences.length - shown;
  return (
    <div className={styles.contexts}>
      {occurrences.slice(0, shown).map((occurrence, n) => (
        <Context key={n} occurrence={occurrence} />
      ))}
      {hidden > 0 && (
        <Button variant="quiet" onClick={() => setShown(shown + MORE_CONTEXTS)}>
          {t.more(Math.min(hidden, MORE_CONTEXTS))}
        </Button>
      )}
    </div>
  );
}

interface EntryRowProps {
  entry: IndexEntry;
  order: Order;
  isOpen: boolean;
  onToggle(): void;
}

export function EntryRow({ entry, order, isOpen, onToggle }: EntryRowProps): ReactNode {
  const t = useMessages();
  return (
    <>
      <button className={styles.entry} aria-expanded={isOpen} data-entry={entry.text} onClick={onToggle}>
        <span className={styles.name} lang="zh">
          {entry.text}
        </span>
        <TypeChip type={entry.type} />
        <small title={t.lowest}>{formatPercent(entry.confidence)}</small>
        <b>{formatCount(entry.occurrences.length)}</b>
      </button>
      {isOpen && <Contexts occurrences={orderedOccurrences(entry, order)} />}
    </>
  );
}
