import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { PreviewLine, PreviewPiece } from '../../mask/preview.ts';
import { useLanguage } from '../i18n/index.ts';
import { wordProblem } from '../problems/index.ts';
import { Note, Switch, typeStyle } from '../ui/index.ts';
import styles from './mask.module.css';
import type { Overview } from './mask.worker.ts';
import { useMessages } from './messages.ts';
import { decideOn, useMask } from './store.ts';

/** Lines are fetched from the worker in whole pages, so that scrolling seldom asks. */
const PAGE_LINES = 50;

/** One copy, exactly as it will leave. */
export function PreviewPane({ overview }: { overview: Overview }): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const { session, shown } = useMask();
  const [showsNames, setShowsNames] = useState(false);
  const [fetched, setFetched] = useState({ file: -1, from: 0, lines: [] as PreviewLine[] });
  const file = overview.files[shown.file];

  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: file?.lineCount ?? 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => 40,
    overscan: 8,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const from = Math.floor((items[0]?.index ?? 0) / PAGE_LINES) * PAGE_LINES;
  const to = Math.ceil(((items.at(-1)?.index ?? 0) + 1) / PAGE_LINES) * PAGE_LINES;
  useEffect(() => {
    let isWanted = true;
    session
      ?.call((remote) => remote.lines(shown.file, from, to))
      .then(
        (lines) => isWanted && setFetched({ file: shown.file, from, lines }),
        () => {}, // whatever ended the worker reports it
      );
    return () => void (isWanted = false);
  }, [session, overview, shown.file, from, to]);
  useEffect(() => virtualizer.scrollToIndex(shown.line, { align: 'center' }), [virtualizer, shown]);

  const lineAt = (index: number): PreviewLine | undefined =>
    fetched.file === shown.file ? fetched.lines[index - fetched.from] : undefined;
  function headingOf(line: PreviewLine, previous?: PreviewLine): string | undefined {
    const { sheet, page } = line.place;
    if (
      previous &&
      previous.kind === line.kind &&
      previous.place.sheet === sheet &&
      previous.place.page === page
    )
      return;
    return sheet !== undefined ? t.sheet : page !== undefined ? t.page(page) : t.kinds[line.kind];
  }

  return (
    <section className={styles.preview} aria-label={t.preview}>
      <header>
        <h3>{file?.path}</h3>
        <Switch label={t.showNames} checked={showsNames} onChange={setShowsNames} />
      </header>
      {file?.notices.map((notice) => (
        <Note key={notice.code} tone="warning">
          {wordProblem({ ...notice, place: undefined }, language)}
        </Note>
      ))}
      <div ref={scroller} className={styles.page} lang="zh" tabIndex={0} data-preview>
        <div style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ key, index, start }) => {
            const line = lineAt(index);
            const heading = line && headingOf(line, lineAt(index - 1));
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                className={styles.line}
                style={{ top: start }}
                data-index={index}
                data-current={index === shown.line && shown.name !== undefined}
              >
                {heading && <h4>{heading}</h4>}
                <div data-cells={line?.cells[0]!.columnIndex !== undefined}>
                  {line?.cells.map(({ columnIndex = 0, pieces }, cell) => (
                    <p key={cell} style={{ gridColumn: columnIndex + 1 }}>
                      {pieces.map((piece, n) => (
                        <Piece
                          key={n}
                          piece={piece}
                          showsName={showsNames}
                          isCurrent={piece.text === shown.name}
                        />
                      ))}
                    </p>
                  ))}
                </div>
              </div>
            );
          })}
        </div>
      </div>
    </section>
  );
}

function Piece({
  piece,
  showsName,
  isCurrent,
}: {
  piece: PreviewPiece;
  showsName: boolean;
  isCurrent: boolean;
}): ReactNode {
  const t = useMessages();
  const { text, type, placeholder } = piece;
  if (type === undefined) return text;
  return (
    <span
      className={placeholder ? styles.placeholder : styles.nearMiss}
      style={typeStyle(type)}
      title={placeholder ? t.clickToSpare(text) : t.clickToMask}
      data-current={isCurrent}
      onClick={() => getSelection()?.isCollapsed && decideOn(text, !placeholder)}
    >
      {placeholder && showsName && <s>{text}</s>}
      {placeholder ?? text}
    </span>
  );
}
