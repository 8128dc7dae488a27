import { useEffect, useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { bestPathThrough } from '../../../crf/through.ts';
import { formatScore, shorten } from '../format.ts';
import { useWording } from '../messages.ts';
import { biasedEmissions, type Cell, positionsIn, type Scene, textIn } from '../scene.ts';
import { type Source, useLstm } from '../useLattice.ts';
import { CellWorking } from './CellWorking.tsx';
import { Changes } from './Changes.tsx';
import { useToolWording } from './messages.ts';
import { addedAt, arrivalsAt } from './Sums.tsx';
import styles from './parts.module.css';

interface Props {
  scene: Scene;
  source: Source;
  cell: Cell | undefined;
  onThrough(path: readonly number[] | undefined): void;
}

/** The card that explains the cell under the pointer or in focus, and what a screen reader hears of it. */
export default function Inspector({ scene, source, cell, onThrough }: Props): ReactNode {
  const words = useToolWording().cell;
  const { token, tagMeaning, known } = useWording();
  const { lattice, table, best, pins } = scene;
  const { lstm } = useLstm(source, table.view === 'emissions');
  const pathThrough = useMemo(() => {
    let find: ReturnType<typeof bestPathThrough> | undefined; // prepared on first use
    const trellis = { scores: lattice.viterbi, backPointers: lattice.backPointers };
    return ({ position, tag }: Cell) =>
      (find ??= bestPathThrough(biasedEmissions(lattice), lattice, trellis))(position, tag);
  }, [lattice]);
  const onBest = cell !== undefined && best[cell.position] === cell.tag;
  const through = useMemo(
    () => (cell && !onBest ? pathThrough(cell) : undefined),
    [cell, onBest, pathThrough],
  );
  useEffect(() => onThrough(through?.path), [onThrough, through]);

  const card = useRef<HTMLDivElement>(null);
  const spoken = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    if (!cell || isNarrow()) return;
    const follow = () =>
      place(card.current!, spoken.current!.parentElement!.querySelector('[role=grid]'), cell.position);
    follow();
    addEventListener('scroll', follow, true);
    return () => removeEventListener('scroll', follow, true);
  });

  if (!cell) return <p ref={spoken} className={styles.hidden} aria-live="polite" />;
  const { position, tag } = cell;
  const pin = pins.find((pin) => pin.position === position);
  const ruledOut = addedAt(scene, cell) === -Infinity;
  function verdict(): string {
    if (onBest) return pin ? words.pinned(formatScore(lattice.pinCost)) : words.onBest;
    if (through)
      return words.trails(formatScore(Math.max(0, lattice.paths[0]!.score - through.score)), pins.length > 0);
    if (!ruledOut) return words.noPath;
    if (pin && pin.tag !== tag) return words.ruledOut;
    // An override also keeps its neighbours from joining it.
    const binding = lattice.overrides.filter(({ source }) => source !== 'document');
    const [cause] = [position, position - 1, position + 1].flatMap((near) =>
      binding.filter((override) => positionsIn(lattice, override).includes(near)),
    );
    return cause
      ? words.ruledOutByKnowledge(known(cause, shorten(textIn(lattice, cause), 12)))
      : words.keptWhole;
  }
  const winner = arrivalsAt(scene, 'viterbi', cell)[0]!;
  const terms = [winner.previous, winner.transition, winner.emission, winner.total].map((score) =>
    formatScore(score),
  );
  const content = (
    <div ref={card} className={styles.card} role="tooltip" aria-label={words.label}>
      <header>
        <b>{token(lattice.tokens[position]!)}</b>
        <strong>{lattice.tags[tag]}</strong>
        <span>{tagMeaning(scene.scheme, tag)}</span>
      </header>
      <CellWorking scene={scene} cell={cell} shares={lstm?.shares} />
      <p>
        {verdict()} {through && <Changes scene={scene} path={through.path} />}
      </p>
      <small>{pin?.tag === tag ? words.unpin : words.pin}</small>
    </div>
  );
  return (
    <>
      <p ref={spoken} className={styles.hidden} aria-live="polite">
        {table.view === 'viterbi' &&
          winner.total > -Infinity &&
          words.spoken(lattice.tags[winner.from] ?? 'START', terms)}{' '}
        {verdict()}
      </p>
      {isNarrow() ? content : createPortal(content, document.body)}
    </>
  );
}

/** A phone has no room to float the card, so it follows the notes under the grid. The styles share this width. */
const isNarrow = (): boolean => matchMedia('(width < 720px)').matches;

const CLEARANCE = 8;

/** Puts the card above or below the grid, where it hides no path; failing that, beside the column. */
function place(card: HTMLElement, grid: Element | null, position: number): void {
  const column = grid?.querySelector(`[data-position="${position}"]`)?.getBoundingClientRect();
  if (!grid || !column) return;
  const view = grid.parentElement!.getBoundingClientRect();
  const [width, height] = [card.offsetWidth + CLEARANCE, card.offsetHeight + CLEARANCE];
  const { clientWidth, clientHeight } = document.documentElement;
  let left = column.left + column.width / 2 - card.offsetWidth / 2;
  let top = view.top - height;
  if (top < 0 && view.bottom + height <= clientHeight) top = view.bottom + CLEARANCE;
  else if (top < 0) {
    // It would cover the top of the grid, so step aside where there is room.
    top = CLEARANCE;
    const aside = 2 * column.width;
    if (column.right + aside + width <= clientWidth) left = column.right + aside;
    else if (column.left - aside >= width) left = column.left - aside - width;
  }
  card.style.left = `${Math.max(CLEARANCE, Math.min(left, clientWidth - width))}px`;
  card.style.top = `${top}px`;
}
