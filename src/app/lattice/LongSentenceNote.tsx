import type { ReactNode } from 'react';
import { selectIn, useSelection } from '../document/selection.ts';
import { findDocument } from '../document/store.ts';
import { analysisOf, useTagging } from '../document/tagging.ts';
import styles from './Explorer.module.css';
import { useWording } from './messages.ts';

/** Says when the lattice shows only part of a long sentence. */
export function LongSentenceNote(): ReactNode {
  const words = useWording();
  const place = useSelection((selection) => selection.place);
  useTagging(({ version }) => version);
  const document = place && findDocument(place.documentId);
  if (!document) return null;
  const analysis = analysisOf(document);
  const { pieces } = analysis;
  const index = analysis.indexAt(place.start);
  const piece = pieces[index];
  if (!piece) return null;

  let [first, last] = [index, index];
  while (pieces[first - 1]?.continues) first--;
  while (pieces[last]!.continues && pieces[last + 1]) last++;
  if (first === last) return null;
  const origin = pieces[first]!.start;
  const turn = (label: string, to: number) => (
    <button
      type="button"
      disabled={to < first || to > last}
      onClick={() => selectIn(document.id, pieces[to]!.start)}
    >
      {label}
    </button>
  );
  return (
    <p className={styles.caveat}>
      {words.part(piece.start - origin, piece.end - origin)} {turn(words.earlier, index - 1)}{' '}
      {turn(words.later, index + 1)}
    </p>
  );
}
