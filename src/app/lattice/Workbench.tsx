import { lazy, memo, Suspense, useEffect, useState, type ReactNode } from 'react';
import type { Span } from '../../crf/spans.ts';
import type { Pin } from '../../engine/types.ts';
import type { Range } from '../../text/ranges.ts';
import { Segmented } from '../ui/index.ts';
import styles from './Explorer.module.css';
import { LatticeGrid } from './grid/LatticeGrid.tsx';
import { Legend } from './Legend.tsx';
import { LinkNote } from './LinkNote.tsx';
import { useWording } from './messages.ts';
import type { Cell } from './scene.ts';
import { type LatticeChoices, VIEWS } from './store.ts';
import { ExploreMenu, Toolbar } from './Toolbar.tsx';
import type { Decoded } from './useLattice.ts';
import { useScene } from './useScene.ts';

const Dock = lazy(() => import('./tools/Dock.tsx'));
const Inspector = lazy(() => import('./tools/Inspector.tsx'));
const PathNotes = lazy(() => import('./tools/PathNotes.tsx'));

export interface WorkbenchProps {
  decoded: Decoded;
  /** Why the pins could not be decoded. */
  error?: unknown;
  choices: LatticeChoices;
  change(part: Partial<LatticeChoices>): void;
  /** As asked for, which the lattice may not yet honour. */
  pins: readonly Pin[];
  /** The part of the text to scroll to and shade. */
  focus?: Range;
  gold?: readonly Span[];
  onClose?(): void;
  /** Notes to show under the grid. */
  children?: ReactNode;
}

/** A decoded lattice: its grid, the notes under it, and the open tool beside it. Typing does not wait for it to be drawn again. */
export const Workbench = memo(function Workbench(props: WorkbenchProps): ReactNode {
  const { decoded, error, choices, change, pins, focus, gold, onClose, children } = props;
  const { source, lattice } = decoded;
  const words = useWording();
  const { scene, reveal, showPosition, mark, setThrough } = useScene(decoded, choices, pins, { focus, gold });

  // The last cell inspected outlives the pointer's visit, for the tools that follow it.
  const [visit, setVisit] = useState<{ subject: string; cell: Cell; active: boolean }>();
  const lastCell = visit?.subject === source.subject ? visit.cell : undefined;
  const inspected = visit?.active ? lastCell : undefined;
  const inspect = (cell: Cell | undefined): void =>
    setVisit((last) =>
      cell ? { subject: source.subject, cell, active: true } : last && { ...last, active: false },
    );

  const setPins = (pins: readonly Pin[]): void => change({ pinned: { subject: source.subject, pins } });
  function togglePin({ position, tag: index }: Cell): void {
    const tag = lattice.tags[index]!;
    const others = pins.filter((pin) => pin.position !== position);
    const wasPinned = pins.some((pin) => pin.position === position && pin.tag === tag);
    setPins(wasPinned ? others : [...others, { position, tag }]);
  }

  // The text shows the chosen path or, failing that, the pinned one.
  const chosen = scene.traces.some(({ kind }) => kind === 'chosen') ? scene.entities : undefined;
  const previewed = chosen ?? (pins.length > 0 && !error && lattice.paths[0]!.entities);
  useEffect(() => {
    if (!previewed) return;
    source.preview?.(previewed);
    return () => source.preview?.(undefined);
  }, [source, previewed]);

  // A link is offered until what it leads to is no longer what shows.
  const [linked, setLinked] = useState<string>();
  const link = linked !== undefined && linked === source.link?.() ? linked : undefined;

  // The notes on a pin take this line's place, so that the grid does not move under the click.
  const hint = <p className={styles.note}>{words.hint}</p>;
  return (
    <>
      <Toolbar onClose={onClose}>
        <ExploreMenu {...{ source, scene, choices, change }} onLink={() => setLinked(source.link!())} />
      </Toolbar>
      <div className={styles.workbench} onKeyDown={({ key }) => key === 'Escape' && inspect(undefined)}>
        <div className={styles.main}>
          <div className={styles.views}>
            <h2>{words.title}</h2>
            <Segmented
              label={words.view}
              value={choices.view}
              options={VIEWS.map((value) => ({ value, label: words.views[value] }))}
              onChange={(view) => change({ view })}
            />
          </div>
          {link && <LinkNote link={link} onClose={() => setLinked(undefined)} />}
          <LatticeGrid scene={scene} reveal={reveal} onInspect={inspect} onPin={togglePin} />
          <Legend scene={scene} hasGold={!!gold && source.hasNetwork} />
          {children}
          <Suspense fallback={hint}>
            {pins.length > 0 || gold ? (
              <PathNotes {...{ scene, error, pins, setPins }} hasGold={!!gold} />
            ) : (
              hint
            )}
          </Suspense>
          <Suspense>
            {visit && <Inspector scene={scene} source={source} cell={inspected} onThrough={setThrough} />}
          </Suspense>
        </div>
        {choices.tool && (
          <div
            className={styles.dock}
            role="group"
            aria-label={words.toolNames[choices.tool]}
            data-tool={choices.tool}
          >
            {choices.tool !== 'why' && <h3>{words.toolNames[choices.tool]}</h3>}
            <Suspense>
              <Dock
                {...{ scene, source, focus, gold, choices, change, inspected, lastCell, mark, showPosition }}
              />
            </Suspense>
          </div>
        )}
      </div>
    </>
  );
});
