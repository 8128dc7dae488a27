import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { pacer } from '../document/pacing.ts';
import { setMode, useDocuments } from '../document/store.ts';
import { allAnalyses, useTagging } from '../document/tagging.ts';
import { saveAs } from '../export/save.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, Segmented, useTypeName } from '../ui/index.ts';
import { buildIndex, type IndexEntry, type Order, orderedOccurrences, queryIndex } from './entries.ts';
import { EntryRow, jumpTo } from './EntryRow.tsx';
import styles from './IndexPanel.module.css';
import { useMessages } from './messages.ts';

const BANDS = [
  [0, Infinity],
  [0.9, Infinity],
  [0, 0.9],
  [0, 0.7],
  [0, 0.5],
] as const;
const ORDERS: Order[] = ['frequency', 'appearance', 'review'];

/** The index, rebuilt as results come in, with rests that keep it to a fifth of the page's time. */
function useIndex(): IndexEntry[] {
  const [entries, setEntries] = useState<IndexEntry[]>([]);
  useEffect(() => {
    let [isStale, isBuilding, isMounted] = [false, false, true];
    async function refresh(): Promise<void> {
      isStale = true;
      if (isBuilding) return;
      isBuilding = true;
      while (isStale && isMounted) {
        isStale = false;
        const began = performance.now();
        setEntries(await buildIndex(allAnalyses(), pacer()));
        await new Promise((resolve) => setTimeout(resolve, 4 * (performance.now() - began)));
      }
      isBuilding = false;
    }
    void refresh();
    const unsubscribe = useTagging.subscribe(refresh);
    return () => ((isMounted = false), unsubscribe());
  }, []);
  return entries;
}

export function IndexPanel(): ReactNode {
  const t = useMessages();
  const nameOf = useTypeName();
  const documents = useDocuments((state) => state.documents.length);
  const entries = useIndex();
  const [search, setSearch] = useState('');
  const [wantedType, setType] = useState('');
  const [band, setBand] = useState(0);
  const [order, setOrder] = useState<Order>('frequency');
  const [open, setOpen] = useState<{ key: string; index: number }>();

  const types = useMemo(() => [...new Set(entries.map(({ type }) => type))].sort(), [entries]);
  const type = wantedType && types.includes(wantedType) ? wantedType : undefined;
  const found = useMemo(
    () => queryIndex(entries, { search, type, confidence: BANDS[band]!, order }),
    [entries, search, type, band, order],
  );
  const mentions = useMemo(
    () => found.reduce((sum, { occurrences }) => sum + occurrences.length, 0),
    [found],
  );

  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: found.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => found[index]!.key, [found]),
    estimateSize: () => 38,
    overscan: 6,
    useFlushSync: false,
  });

  function openEntry(index: number): void {
    const entry = found[index];
    if (!entry) return;
    setOpen({ key: entry.key, index });
    setMode('review');
    jumpTo(orderedOccurrences(entry, order)[0]!);
    virtualizer.scrollToIndex(index);
  }

  /** Up and down walk the list. An entry that a correction moved away has the next one in its place. */
  function walk(event: KeyboardEvent): void {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const isInPlace = open && found[open.index]?.key === open.key;
    openEntry((open?.index ?? 0) + (event.key === 'ArrowUp' ? -1 : isInPlace ? 1 : 0));
    scroller.current!.focus();
  }

  return (
    <div className={styles.index}>
      <input
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <div className={styles.filters}>
        <select aria-label={t.type} value={type ?? ''} onChange={({ target }) => setType(target.value)}>
          <option value="">{t.anyType}</option>
          {types.filter(Boolean).map((option) => (
            <option key={option} value={option}>
              {nameOf(option)}
            </option>
          ))}
        </select>
        <select
          aria-label={t.confidence}
          value={band}
          onChange={({ target }) => setBand(Number(target.value))}
        >
          {t.bands.map((label, n) => (
            <option key={n} value={n}>
              {label}
            </option>
          ))}
        </select>
      </div>
      <Segmented
        label={t.order}
        value={order}
        options={ORDERS.map((value) => ({ value, label: t.orders[value] }))}
        onChange={setOrder}
      />
      <div className={styles.summary}>
        <small>{t.summary(found.length, mentions, documents)}</small>
        <Button
          variant="quiet"
          disabled={entries.length === 0}
          onClick={() => saveAs('names').catch(reportError)}
        >
          {t.saveTable}
        </Button>
      </div>
      <div ref={scroller} className={styles.list} tabIndex={-1} data-shortcuts onKeyDown={walk}>
        <ul style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => (
            <li key={key} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
              <EntryRow
                entry={found[index]!}
                order={order}
                isOpen={key === open?.key}
                onToggle={() => (key === open?.key ? setOpen(undefined) : openEntry(index))}
              />
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
