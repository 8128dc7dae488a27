import { useVirtualizer } from '@tanstack/react-virtual';
import { type FormEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from 'react';
import { nameKey } from '../../text/names.ts';
import { Button, Segmented, TypeChip, useTypeName } from '../ui/index.ts';
import styles from './mask.module.css';
import type { Overview } from './mask.worker.ts';
import { useMessages } from './messages.ts';
import { decide, type Decision, decideOn, type List, useMask } from './store.ts';

const LISTS: List[] = ['nearMisses', 'masked'];
const ROW_HEIGHT = 56;

type ListRow = Decision & { isDecided?: boolean };

/** A name that has been decided on stays in its list, so that the decision can be taken back. */
function rowsOf(list: List, overview: Overview, decisions: ReadonlyMap<string, Decision>): ListRow[] {
  const undecided = overview[list]
    .filter(({ text }) => !decisions.has(nameKey(text)))
    .map((item) => ({ item, list, isMasked: list === 'masked' }));
  const decided = [...decisions.values()]
    .filter((row) => row.list === list)
    .map((row) => ({ ...row, isDecided: true }));
  const order = list === 'masked' ? 1 : -1;
  return [...undecided, ...decided].sort(
    ({ item: a }, { item: b }) => order * (a.probability - b.probability) || (a.text < b.text ? -1 : 1),
  );
}

/** The near misses and the masked names. M masks the chosen one and S spares it, and both move on. */
export function Review({ overview }: { overview: Overview }): ReactNode {
  const t = useMessages();
  const id = useId();
  const decisions = useMask((state) => state.decisions);
  const [list, setList] = useState<List>('nearMisses');
  const [chosenName, setChosenName] = useState<string>();
  const rows = useMemo(() => rowsOf(list, overview, decisions), [list, overview, decisions]);
  const cursor = Math.max(
    0,
    rows.findIndex(({ item }) => item.text === chosenName),
  );

  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  });

  function goTo(index: number): void {
    if (!rows[index]) return;
    const { text: name, file, line } = rows[index].item;
    setChosenName(name);
    useMask.setState({ shown: { file, line, name } });
    virtualizer.scrollToIndex(index);
  }

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const target = event.target as HTMLElement;
      if (event.ctrlKey || event.metaKey || event.altKey || target.matches('select, textarea, [type=text]'))
        return;
      const key = event.key.toLowerCase();
      const selected = target.closest('[data-preview]') && getSelection()?.toString().trim();
      if (key === 'm' && selected) {
        void decideOn(selected, true);
        getSelection()!.removeAllRanges();
      } else if ((key === 'm' || key === 's') && rows[cursor]) {
        const { item } = rows[cursor];
        void decide({ item, list, isMasked: key === 'm' });
        goTo(Math.min(cursor + 1, rows.length - 1));
      } else if (
        (key === 'arrowdown' || key === 'arrowup') &&
        !target.matches('[data-preview], [type=radio]')
      )
        goTo(cursor + (key === 'arrowup' ? -1 : 1));
      else return;
      event.preventDefault();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });

  return (
    <div className={styles.review}>
      <Segmented
        label={t.review}
        value={list}
        options={LISTS.map((value) => ({ value, label: `${t.lists[value]} ${overview[value].length}` }))}
        onChange={(list) => (setList(list), setChosenName(undefined), virtualizer.scrollToOffset(0))}
      />
      <small>
        {t.listHints[list]} <kbd>M</kbd> {t.masks} <kbd>S</kbd> {t.spares}
      </small>
      <div
        ref={scroller}
        className={styles.list}
        role="listbox"
        aria-label={t.lists[list]}
        aria-activedescendant={
          virtualizer.getVirtualIndexes().includes(cursor) ? `${id}-${cursor}` : undefined
        }
        tabIndex={0}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const { item, isMasked, isDecided } = rows[index]!;
            return (
              <div
                key={index}
                id={`${id}-${index}`}
                role="option"
                aria-selected={index === cursor}
                style={{ top: start, height: ROW_HEIGHT }}
                onClick={() => goTo(index)}
              >
                <b lang="zh">{item.text}</b>
                <TypeChip type={item.type} />
                <small>
                  {Math.max(1, Math.round(100 * item.probability))}%{item.count > 1 && ` ×${item.count}`}
                </small>
                <span
                  className={styles.verdict}
                  data-masked={isMasked}
                  data-decided={isDecided}
                  onClick={() => decide({ item, list, isMasked: !isMasked })}
                >
                  {isMasked ? t.isMasked : t.stays}
                </span>
                <small lang="zh">{item.context}</small>
              </div>
            );
          })}
        </div>
      </div>
      <AddName types={overview.types} />
      <small>{t.caveat}</small>
    </div>
  );
}

function AddName({ types }: { types: readonly string[] }): ReactNode {
  const t = useMessages();
  const nameOf = useTypeName();
  const [name, setName] = useState('');
  const [type, setType] = useState(types[0]!);
  function add(event: FormEvent): void {
    event.preventDefault();
    void decideOn(name.trim(), true, type);
    setName('');
  }
  return (
    <form className={styles.addName} onSubmit={add}>
      <input
        type="text"
        aria-label={t.missedName}
        placeholder={t.missedName}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <select aria-label={t.type} value={type} onChange={({ target }) => setType(target.value)}>
        {types.map((type) => (
          <option key={type} value={type}>
            {nameOf(type)}
          </option>
        ))}
      </select>
      <Button type="submit" disabled={!name.trim()}>
        {t.add}
      </Button>
    </form>
  );
}
