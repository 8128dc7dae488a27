import type { ReactNode } from 'react';
import styles from './Explorer.module.css';
import { useWording } from './messages.ts';
import { PATH_STROKES, type Scene } from './scene.ts';

/** Says what the grid shows, with the key to its paths and, where the rows cannot say it, to its tags. */
export function Legend({
  scene: { lattice, table, traces, pins, scheme, arrangement },
}: {
  scene: Scene;
}): ReactNode {
  const words = useWording();
  const { view, relative } = table;
  const kinds = ['best' as const, ...traces.flatMap(({ kind }) => (kind === 'through' ? [] : kind))];
  return (
    <div className={styles.legend}>
      <p data-caption>
        {words.captions[view]} {relative && words.relative}{' '}
        {lattice.overrides.length > 0 && view !== 'emissions' && words.withKnowledge}{' '}
        {pins.length > 0 && view !== 'emissions' && <strong>{words.onlyThroughPins}</strong>}
      </p>
      <p className={arrangement.shortlisted ? undefined : styles.narrowOnly}>{words.roleKey(scheme)}</p>
      {kinds.map((kind) => (
        <span key={kind}>
          <svg width={20} height={8} aria-hidden>
            <path d="M0 4h20" {...PATH_STROKES[kind]} />
          </svg>
          {kind === 'best' && pins.length > 0 ? words.pinnedPath : words.paths[kind]}
        </span>
      ))}
    </div>
  );
}
