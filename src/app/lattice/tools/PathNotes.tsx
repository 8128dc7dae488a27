import type { ReactNode } from 'react';
import { findConflict } from '../../../crf/conflict.ts';
import type { Pin } from '../../../engine/types.ts';
import { wordProblem } from '../../problems/index.ts';
import { Note } from '../../ui/index.ts';
import { formatScore } from '../format.ts';
import { useWording } from '../messages.ts';
import type { Scene } from '../scene.ts';
import { Loss } from './Loss.tsx';
import { useToolWording } from './messages.ts';
import styles from './parts.module.css';

interface Props {
  scene: Scene;
  /** Why the pins could not be decoded. */
  error?: unknown;
  hasGold: boolean;
  pins: readonly Pin[];
  setPins(pins: readonly Pin[]): void;
}

/** Under the grid: the pins with their cost and loss, and the gold path with its loss. */
export default function PathNotes({ scene, error, hasGold, pins, setPins }: Props): ReactNode {
  const words = useToolWording();
  const { token } = useWording();
  const { lattice, best, traces } = scene;
  const nameOf = ({ position, tag }: Pin): string => {
    const pinnedToken = lattice.tokens[position];
    return `${pinnedToken ? token(pinnedToken) : position} ${tag}`;
  };
  const gold = traces.find(({ kind }) => kind === 'gold')?.path;
  const pinned = new Map(scene.pins.map(({ position, tag }) => [position, tag]));
  const conflict = !!error && pinned.size > 0 && findConflict(pinned, best.length, lattice);
  const pinAt = (position: number) =>
    pinned.has(position) ? nameOf({ position, tag: lattice.tags[pinned.get(position)!]! }) : undefined;
  return (
    <div className={styles.notes}>
      {hasGold && (
        <p data-note="gold">
          <strong>{words.gold.title}</strong>
          {gold ? <Loss scene={scene} path={gold} /> : words.gold.unspellable}
          {gold?.every((tag, position) => tag === best[position]) && <span>{words.gold.agrees}</span>}
        </p>
      )}
      {pins.length > 0 && (
        <p data-note="pins">
          <strong>{words.pins.title}</strong>
          {pins.map((pin) => (
            <button
              key={pin.position}
              type="button"
              className={styles.pin}
              aria-label={words.pins.remove(nameOf(pin))}
              onClick={() => setPins(pins.filter((other) => other !== pin))}
            >
              {nameOf(pin)} ×
            </button>
          ))}
          {!error && (
            <span role="status" title={words.pins.costHint}>
              {words.pins.cost} <b data-term="cost">{formatScore(lattice.pinCost)}</b>
            </span>
          )}
          {conflict && (
            <span role="alert">
              {words.pins.conflict(pinAt(conflict.from), pinAt(conflict.to), conflict.to - conflict.from - 1)}
            </span>
          )}
          {!error && <Loss scene={scene} path={best} />}
          <button type="button" className={styles.clear} onClick={() => setPins([])}>
            {words.pins.clear}
          </button>
        </p>
      )}
      {!!error && !conflict && <Note tone="error">{wordProblem(error)}</Note>}
    </div>
  );
}
