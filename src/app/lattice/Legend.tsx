import type { ReactNode } from 'react';
import styles from './Explorer.module.css';
import { shorten } from './format.ts';
import { useWording } from './messages.ts';
import { PATH_STROKES, type Scene, textIn } from './scene.ts';

/** Says what the grid shows, with the key to its paths and, where the rows cannot say it, to its tags. */
export function Legend({ scene, hasGold }: { scene: Scene; hasGold: boolean }): ReactNode {
  const words = useWording();
  const { lattice, table, traces, pins, scheme, arrangement, anchor } = scene;
  const { view, relative } = table;
  const kinds = ['best' as const, ...traces.flatMap(({ kind }) => (kind === 'through' ? [] : kind))];
  const { start } = lattice.tokens[anchor]!;
  const [nearest, ...further] = lattice.overrides.toSorted(
    (a, b) => Math.abs(a.start - start) - Math.abs(b.start - start),
  );
  return (
    <div className={styles.legend}>
      <p data-caption>
        {words.captions[view]} {relative && words.relative} {hasGold && words.withoutLabels}{' '}
        {pins.length > 0 && view !== 'emissions' && <strong>{words.onlyThroughPins}</strong>}
      </p>
      <p className={arrangement.shortlisted ? undefined : styles.narrowOnly}>{words.roleKey(scheme)}</p>
      <p className={styles.paths}>
        {kinds.map((kind) => (
          <span key={kind}>
            <svg width={20} height={8} aria-hidden>
              <path d="M0 4h20" {...PATH_STROKES[kind]} />
            </svg>
            {kind === 'best' && pins.length > 0 ? words.pinnedPath : words.paths[kind]}
          </span>
        ))}
      </p>{' '}
      {nearest && (
        <p data-known>
          {words.known(nearest, shorten(textIn(lattice, nearest), 12))}{' '}
          {further.length > 0 && words.moreKnown(further.length)}
        </p>
      )}
    </div>
  );
}
