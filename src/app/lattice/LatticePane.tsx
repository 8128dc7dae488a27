import { useMemo, type ReactNode } from 'react';
import { useTaggingOptions } from '../document/options.ts';
import { previewEntities, useSelection } from '../document/selection.ts';
import { explain, useEngine } from '../engine/store.ts';
import { useSelectedGold } from '../scoring/gold.ts';
import { linkToSelection } from './link/link.ts';
import { LongSentenceNote } from './LongSentenceNote.tsx';
import styles from './Explorer.module.css';
import { Explorer } from './Explorer.tsx';
import { useWording } from './messages.ts';
import { closeLattice, subjectOf, useLatticeChoices } from './store.ts';
import type { Source } from './useLattice.ts';

/** One element for every render, so that the memoised workbench sees no change. */
const NOTES = <LongSentenceNote />;

/** The lattice of the selected sentence, as the active backend computes it. */
export function LatticePane(): ReactNode {
  const words = useWording();
  const text = useSelection((selection) => selection.text);
  const sentence = useSelection((selection) => selection.sentence);
  const tagging = useTaggingOptions();
  const focus = useSelection((selection) => selection.focus);
  const gold = useSelectedGold();
  const generation = useEngine((engine) => engine.generation);
  const choices = useLatticeChoices();
  // A file's labels are corrections too, and would hide the very mistakes that its gold path is there to show.
  const hasGold = gold !== undefined;
  const known = useMemo(
    () => (hasGold ? { ...sentence, corrections: [], checked: [] } : sentence),
    [sentence, hasGold],
  );
  const source = useMemo<Source>(
    () => ({
      subject: subjectOf(generation, text),
      explain: (options) => explain(text, { ...known, ...options }, tagging),
      hasNetwork: true,
      link: linkToSelection,
      preview: (entities) => useSelection.getState().text === text && previewEntities(entities),
    }),
    [generation, text, known, tagging],
  );
  return (
    <section className={styles.pane} aria-label={words.title}>
      <Explorer
        {...{ source, choices, focus, gold }}
        change={useLatticeChoices.setState}
        onClose={closeLattice}
      >
        {NOTES}
      </Explorer>
    </section>
  );
}
