import type { ReactNode } from 'react';
import { logSumExp } from '../../../crf/crf.ts';
import { formatProbability, formatScore } from '../format.ts';
import type { Cell, Scene } from '../scene.ts';
import { useToolWording } from './messages.ts';
import { stepScore, TERMINAL } from '../step.ts';
import styles from './parts.module.css';

export type Recursion = 'viterbi' | 'forward';

/** One way into a cell. */
export interface Arrival {
  from: number;
  previous: number;
  transition: number;
  emission: number;
  total: number;
}

const MOST_ROWS = 13;

/** What a pin or the user's knowledge adds to a cell: −∞ where it rules the cell out. */
export function addedAt({ lattice, pins }: Scene, { position, tag }: Cell): number {
  if (pins.some((pin) => pin.position === position && pin.tag !== tag)) return -Infinity;
  return lattice.bias[position]?.[tag] ?? 0;
}

/** Every way into a cell, best first. The position after the last is END. */
export function arrivalsAt(scene: Scene, recursion: Recursion, cell: Cell): Arrival[] {
  const { lattice } = scene;
  const { position, tag } = cell;
  const added = addedAt(scene, cell);
  const emission = lattice.emissions[position]?.[tag] ?? 0;
  // The backend's own choice goes first, whatever rounding makes of a near tie.
  const winner = lattice.backPointers[position]?.[tag];
  const leads = ({ from, total }: Arrival) =>
    Number(recursion === 'viterbi' && from === winner && total > -Infinity);
  return (lattice[recursion][position - 1] ?? [0])
    .map((previous, index) => {
      const from = position === 0 ? TERMINAL : index;
      const transition = stepScore(lattice, { from, to: tag });
      return { from, previous, transition, emission, total: previous + transition + emission + added };
    })
    .sort((a, b) => leads(b) - leads(a) || b.total - a.total || 0);
}

/** The sums behind one cell's score: Viterbi keeps the highest, and the forward algorithm pools them all. */
export function Sums({
  scene,
  recursion,
  cell,
}: {
  scene: Scene;
  recursion: Recursion;
  cell: Cell;
}): ReactNode {
  const words = useToolWording().sums;
  const { lattice } = scene;
  const added = addedAt(scene, cell);
  const all = arrivalsAt(scene, recursion, cell);
  const arrivals = all.filter(({ total }) => total > -Infinity);
  const impossible = all.slice(arrivals.length).map(({ from }) => lattice.tags[from] ?? 'START');
  const pooled = logSumExp(arrivals.map(({ total }) => total));
  const atEnd = cell.tag === TERMINAL;
  return (
    <table className={styles.sums} data-sums={recursion}>
      <thead>
        <tr>
          <th>{words.from}</th>
          <th>{words.previous}</th>
          <th>+ {atEnd ? words.end : cell.position === 0 ? words.start : words.transition}</th>
          {!atEnd && <th>+ {words.emission}</th>}
          {added !== 0 && <th>+ {words.hint}</th>}
          <th>= {words.total}</th>
          <th>
            {recursion === 'forward' ? words.share : <span className={styles.hidden}>{words.winner}</span>}
          </th>
        </tr>
      </thead>
      <tbody>
        {arrivals.slice(0, MOST_ROWS).map(({ from, previous, transition, emission, total }, rank) => {
          const wins = recursion === 'viterbi' && rank === 0;
          return (
            <tr key={from} data-winner={wins || undefined}>
              <th scope="row">{lattice.tags[from] ?? 'START'}</th>
              <td>{formatScore(previous)}</td>
              <td>{formatScore(transition)}</td>
              {!atEnd && <td>{formatScore(emission)}</td>}
              {added !== 0 && <td>{formatScore(added)}</td>}
              <td data-term={wins ? 'value' : undefined}>{formatScore(total)}</td>
              <td>
                {recursion === 'forward' ? formatProbability(Math.exp(total - pooled)) : wins && words.max}
              </td>
            </tr>
          );
        })}
      </tbody>
      <tfoot>
        {arrivals.length > MOST_ROWS && (
          <tr data-rest>
            <td colSpan={7}>{words.more(arrivals.length - MOST_ROWS)}</td>
          </tr>
        )}
        {impossible.length > 0 && (
          <tr data-rest>
            <td colSpan={7}>
              {words.impossible(impossible.slice(0, MOST_ROWS), impossible.length - MOST_ROWS)}
            </td>
          </tr>
        )}
        {recursion === 'forward' && (
          <tr data-winner>
            <th scope="row" colSpan={atEnd ? 3 : added === 0 ? 4 : 5}>
              log-sum-exp
            </th>
            <td data-term="value">{formatScore(pooled)}</td>
            <td />
          </tr>
        )}
      </tfoot>
    </table>
  );
}
