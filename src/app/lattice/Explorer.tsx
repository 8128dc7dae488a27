import { useEffect, useEffectEvent, useMemo, type ReactNode } from 'react';
import type { Pin } from '../../engine/types.ts';
import { wordProblem } from '../problems/index.ts';
import { Note } from '../ui/index.ts';
import styles from './Explorer.module.css';
import { useWording } from './messages.ts';
import { Toolbar } from './Toolbar.tsx';
import { useLattice, type Source } from './useLattice.ts';
import { Workbench, type WorkbenchProps } from './Workbench.tsx';

const TOP_PATHS = 10;
const NO_PINS: readonly Pin[] = [];

/** While the last sentence's lattice stands in for the one being computed, it shows nothing of the new one. */
const STANDING_IN = { pins: NO_PINS, focus: undefined, gold: undefined };

interface Props extends Pick<
  WorkbenchProps,
  'choices' | 'change' | 'focus' | 'gold' | 'onClose' | 'children'
> {
  source: Source;
}

/** A lattice with its controls. Whatever goes deeper than the grid loads when it is first used. */
export function Explorer({ source, focus, gold, ...props }: Props): ReactNode {
  const words = useWording();
  const { choices, change } = props;
  const { subject } = source;
  const { tool, enforceScheme, pinned } = choices;
  const pins = pinned?.subject === subject ? pinned.pins : NO_PINS;
  const nbest = tool === 'paths' ? TOP_PATHS : 1;
  const { decoded, error, pending } = useLattice(
    source,
    useMemo(() => ({ pins, nbest, enforceScheme }), [pins, nbest, enforceScheme]),
  );

  const dropPinsOf = useEffectEvent(
    (left: string) => pinned?.subject === left && change({ pinned: undefined }),
  );
  useEffect(() => () => void dropPinsOf(subject), [subject]);

  const isCurrent = decoded?.source.subject === subject;
  return (
    <div className={styles.explorer} aria-busy={pending} data-lattice>
      {decoded?.lattice.tokens.length ? (
        <Workbench
          {...props}
          {...{ decoded, error }}
          {...(isCurrent ? { pins, focus, gold } : STANDING_IN)}
        />
      ) : (
        <>
          <Toolbar onClose={props.onClose} />
          {error ? (
            <Note tone="error">{wordProblem(error)}</Note>
          ) : (
            <p className={styles.empty}>{decoded && words.empty}</p>
          )}
        </>
      )}
    </div>
  );
}
