import { useMemo, type ReactNode } from 'react';
import { useTaggingOptions } from '../document/options.ts';
import { previewEntities, useSelection } from '../document/selection.ts';
import { explain, gates, useEngine } from '../engine/store.ts';
import { Caveats } from './Caveats.tsx';
import styles from './Explorer.module.css';
import { Explorer } from './Explorer.tsx';
import { useWording } from './messages.ts';
import type { Source } from './useLattice.ts';

/** The lattice of the selected sentence, as the active backend computes it. */
export function LatticePane(): ReactNode {
  const words = useWording();
  const text = useSelection((selection) => selection.text);
  const sentence = useSelection((selection) => selection.sentence);
  const tagging = useTaggingOptions();
  const focus = useSelection((selection) => selection.focus);
  const gold = useSelection((selection) => selection.gold);
  const generation = useEngine((engine) => engine.generation);
  const source = useMemo<Source>(
    () => ({
      subject: `${generation} ${text}`,
      explain: (options) => explain(text, { ...sentence, ...options }, tagging),
      gates: () => gates(text),
      preview: previewEntities,
    }),
    [generation, text, sentence, tagging],
  );
  return (
    <section className={styles.pane} aria-label={words.title}>
      <Explorer source={source} focus={focus} gold={gold}>
        <Caveats />
      </Explorer>
    </section>
  );
}
