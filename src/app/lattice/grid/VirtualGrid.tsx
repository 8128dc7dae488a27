import {
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type SVGProps,
  type SyntheticEvent,
} from 'react';
import styles from './VirtualGrid.module.css';
import { useSize } from './useSize.ts';

export interface Spot {
  row: number;
  column: number;
}

/** Sizes in pixels. `margin` is the room before the first column and after the last. */
export interface Geometry {
  rows: number;
  columns: number;
  rowHeight: number;
  columnWidth: number;
  margin: number;
  topHeight: number;
  /** Room under the last row. */
  bottomHeight: number;
  sideWidth: number;
}

export interface Drawn {
  rows: number[];
  columns: number[];
}

/** The layers of a grid. Each draws only the rows and columns that it is given. */
export interface Layers {
  top(drawn: Drawn): ReactNode;
  side(drawn: Drawn): ReactNode;
  under?(drawn: Drawn): ReactNode;
  over?(drawn: Drawn): ReactNode;
  /** Returns an element that carries `cellAttributes`. */
  cell(spot: Spot, isCursor: boolean): ReactNode;
}

interface Props {
  label: string;
  geometry: Geometry;
  layers: Layers;
  /** A new object scrolls its columns into view, and moves the keyboard's cursor there. */
  reveal?: Spot & { span?: number };
  /** The cell under the pointer or in focus. */
  onInspect(spot: Spot | undefined): void;
  onActivate?(spot: Spot): void;
}

/** Grids up to this many cells are drawn whole. */
const DRAWN_WHOLE = 1000;
/** Larger ones are drawn in blocks of this many rows or columns, with one block to spare each side. */
const BLOCK = 3;

export const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i);

export const bodyWidth = ({ columns, columnWidth, margin }: Geometry): number =>
  columns * columnWidth + 2 * margin;

export const cellAttributes = (column: number, isCursor: boolean): SVGProps<SVGGElement> => ({
  role: 'gridcell',
  'aria-colindex': column + 1,
  tabIndex: isCursor ? 0 : -1,
});

const clamp = (index: number, count: number) => Math.max(0, Math.min(count - 1, index));

/** The indices round a scrolled view. The cursor's is always there, or scrolling would drop the focus. */
function inView(block: number, length: number, count: number, cursor: number): number[] {
  const from = Math.max(0, (block - 1) * BLOCK);
  const to = Math.min(count, (block + 2) * BLOCK + Math.ceil(length));
  return [...(cursor < from ? [cursor] : []), ...range(from, to), ...(cursor >= to ? [cursor] : [])];
}

function spotOf({ target }: SyntheticEvent): Spot | undefined {
  const cell = (target as Element).closest('[role=gridcell]');
  if (!cell) return undefined;
  const row = Number(cell.parentElement!.getAttribute('aria-rowindex')) - 1;
  return { row, column: Number(cell.getAttribute('aria-colindex')) - 1 };
}

/** An SVG grid with sticky headers, which draws what is in view and is one stop for the Tab key. */
export function VirtualGrid({ label, geometry, layers, reveal, onInspect, onActivate }: Props): ReactNode {
  const { rows, columns, rowHeight, columnWidth, margin, topHeight, sideWidth } = geometry;
  const scroller = useRef<HTMLDivElement>(null);
  const size = useSize(scroller);
  const [block, setBlock] = useState<Spot>({ row: 0, column: 0 });
  const [wanted, setCursor] = useState<Spot>({ row: 0, column: 0 });
  const cursor = { row: clamp(wanted.row, rows), column: clamp(wanted.column, columns) };
  const focusWanted = useRef(false);
  const firstTap = useRef(false);

  const whole = rows * columns <= DRAWN_WHOLE;
  const drawn = {
    rows: whole ? range(0, rows) : inView(block.row, size.height / rowHeight, rows, cursor.row),
    columns: whole
      ? range(0, columns)
      : inView(block.column, size.width / columnWidth, columns, cursor.column),
  };

  const bringIntoView = useEffectEvent((reveal: NonNullable<Props['reveal']>) => {
    const view = scroller.current!;
    const [width, height] = [view.clientWidth - sideWidth, view.clientHeight - topHeight];
    const [left, top] = [reveal.column * columnWidth, reveal.row * rowHeight];
    const length = (reveal.span ?? 1) * columnWidth + 2 * margin;
    if (left < view.scrollLeft || left + length > view.scrollLeft + width) {
      view.scrollLeft = left - Math.max(0, width - length) / 3;
    }
    if (top < view.scrollTop || top + rowHeight > view.scrollTop + height) view.scrollTop = top - height / 2;
    setCursor(reveal);
  });
  useLayoutEffect(() => reveal && bringIntoView(reveal), [reveal, size.width]);

  useLayoutEffect(() => {
    if (!focusWanted.current) return;
    focusWanted.current = false;
    const cell = scroller.current!.querySelector<SVGElement>('[tabindex="0"]')!;
    cell.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    cell.focus({ preventScroll: true });
  }, [wanted]);

  function onKeyDown(event: KeyboardEvent) {
    const { row, column } = cursor;
    const page = Math.floor((size.width - sideWidth) / columnWidth);
    const moves: Record<string, [number, number]> = {
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      PageUp: [row, column - page],
      PageDown: [row, column + page],
      Home: [row, 0],
      End: [row, columns - 1],
    };
    const move = event.altKey ? undefined : moves[event.key];
    if (move) {
      focusWanted.current = true;
      setCursor({ row: clamp(move[0], rows), column: clamp(move[1], columns) });
    } else if (event.key === 'Enter' || event.key === ' ') onActivate?.(cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const [width, height] = [bodyWidth(geometry), rows * rowHeight + geometry.bottomHeight];
  return (
    <div
      ref={scroller}
      className={styles.scroller}
      style={{ scrollPaddingTop: topHeight, scrollPaddingLeft: sideWidth + margin }}
      onScroll={({ currentTarget: { scrollTop, scrollLeft } }) => {
        const row = Math.floor(scrollTop / rowHeight / BLOCK);
        const column = Math.floor((scrollLeft - margin) / columnWidth / BLOCK);
        if (row !== block.row || column !== block.column) setBlock({ row, column });
      }}
    >
      <div className={styles.corner} />
      <svg className={styles.top} width={width} height={topHeight} aria-hidden>
        {layers.top(drawn)}
      </svg>
      <svg className={styles.side} width={sideWidth} height={height} aria-hidden>
        {layers.side(drawn)}
      </svg>
      <svg
        className={styles.body}
        width={width}
        height={height}
        role="grid"
        aria-label={label}
        aria-rowcount={rows}
        aria-colcount={columns}
        onKeyDown={onKeyDown}
        onPointerOver={(event) => {
          const spot = spotOf(event);
          if (spot && event.pointerType !== 'touch') onInspect(spot);
        }}
        onPointerLeave={(event) => event.pointerType !== 'touch' && onInspect(undefined)}
        onPointerDown={({ pointerType, target }) => {
          // A finger cannot hover, so its first tap only inspects.
          firstTap.current = pointerType === 'touch' && !(target as Element).closest(':focus');
        }}
        onClick={(event) => {
          const spot = spotOf(event);
          if (spot && !firstTap.current) onActivate?.(spot);
        }}
        onFocus={(event) => {
          const spot = spotOf(event);
          if (spot) setCursor(spot);
          onInspect(spot);
        }}
        onBlur={() => onInspect(undefined)}
      >
        <g aria-hidden>{layers.under?.(drawn)}</g>
        <Rows drawn={drawn} layers={layers} cursor={cursor} />
        <g aria-hidden pointerEvents="none">
          {layers.over?.(drawn)}
        </g>
      </svg>
    </div>
  );
}

export function Rows({ drawn, layers, cursor }: { drawn: Drawn; layers: Layers; cursor?: Spot }): ReactNode {
  return drawn.rows.map((row) => (
    <g key={row} role="row" aria-rowindex={row + 1}>
      {drawn.columns.map((column) =>
        layers.cell({ row, column }, row === cursor?.row && column === cursor.column),
      )}
    </g>
  ));
}
