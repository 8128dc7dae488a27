import type { ReactNode } from 'react';
import { overlaps, spansOf, type Span } from '../../../crf/spans.ts';
import { typeStyle, useTypeName } from '../../ui/index.ts';
import { shorten } from '../format.ts';
import type { Scene } from '../scene.ts';
import { useToolWording } from './messages.ts';
import styles from './parts.module.css';

const MOST_CHIPS = 4;

const keyOf = ({ start, end, type }: Span) => `${start} ${end} ${type}`;

function without(spans: Span[], others: Span[]): Span[] {
  const keys = new Set(others.map(keyOf));
  return spans.filter((span) => !keys.has(keyOf(span)));
}

/** How a path's spans differ from the best path's: those it gains, then those it loses outright. */
export function Changes({ scene, path }: { scene: Scene; path: readonly number[] }): ReactNode {
  const words = useToolWording();
  const typeName = useTypeName();
  const textOf = ({ start, end }: Span) =>
    scene.lattice.tokens
      .slice(start, end)
      .map(({ text }) => text)
      .join('');
  const [own, best] = [spansOf(path, scene.scheme), spansOf(scene.best, scene.scheme)];
  const gained = without(own, best);
  const lost = without(best, own).filter((span) => !gained.some((other) => overlaps(span, other)));
  const changes = [
    ...gained.map((span) => ({ span, Chip: 'ins' as const })),
    ...lost.map((span) => ({ span, Chip: 'del' as const })),
  ].filter(({ span }) => textOf(span) !== '');
  return (
    <span className={styles.changes}>
      {changes.slice(0, MOST_CHIPS).map(({ span, Chip }) => (
        <Chip key={keyOf(span)} style={typeStyle(span.type)}>
          <span className={styles.hidden}>{words.change[Chip]} </span>
          {shorten(textOf(span), 12)} <small>{typeName(span.type)}</small>
        </Chip>
      ))}
      {changes.length > MOST_CHIPS && <small>+{changes.length - MOST_CHIPS}</small>}
      {changes.length === 0 && <small>{words.sameSpans}</small>}
    </span>
  );
}
