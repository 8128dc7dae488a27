import { lazy, Suspense, useCallback, useState, type ReactNode } from 'react';
import type { Span } from '../../crf/spans.ts';
import type { Range } from '../../text/ranges.ts';
import { Button, Note, Segmented, Switch } from '../ui/index.ts';
import styles from './Explorer.module.css';
import { LatticeGrid } from './grid/LatticeGrid.tsx';
import { MANY_TAGS } from './grid/layout.ts';
import { Legend } from './Legend.tsx';
import { useWording } from './messages.ts';
import './palette.css';
import { NO_PINS, TOOLS, type Cell, type Settings } from './scene.ts';
import { useLattice, type Decoded, type Source } from './useLattice.ts';
import { useScene } from './useScene.ts';
import { VIEWS } from './views.ts';

const Dock = lazy(() => import('./tools/Dock.tsx'));
const Inspector = lazy(() => import('./tools/Inspector.tsx'));
const PathNotes = lazy(() => import('./tools/PathNotes.tsx'));

const TOP_PATHS = 10;

interface Props {
  source: Source;
  /** The part of the text to scroll to and shade. */
  focus?: Range;
  gold?: readonly Span[];
  /** Notes to show under the grid. */
  children?: ReactNode;
}

/** A lattice with its controls. Whatever goes deeper than the grid loads when it is first used. */
export function Explorer({ source, ...props }: Props): ReactNode {
  const words = useWording();
  const [settings, setSettings] = useState<Settings>({
    view: 'viterbi',
    allTags: false,
    enforceScheme: false,
  });
  const change = useCallback((part: Partial<Settings>) => setSettings((all) => ({ ...all, ...part })), []);
  const [held, hold] = useState({ subject: source.subject, pins: NO_PINS });
  if (held.subject !== source.subject) hold({ subject: source.subject, pins: NO_PINS });
  const { view, tool, allTags, enforceScheme } = settings;
  const { decoded, error, pending } = useLattice(source, {
    pins: held.pins,
    nbest: tool === 'paths' ? TOP_PATHS : 1,
    enforceScheme,
  });

  const tagCount = decoded?.lattice.tags.length ?? 0;
  const hasGrid = decoded !== undefined && decoded.lattice.tokens.length > 0;
  return (
    <div className={styles.explorer} aria-busy={pending} data-lattice>
      <div className={styles.toolbar}>
        <h2>{words.title}</h2>
        <Segmented
          label={words.view}
          value={view}
          options={VIEWS.map((value) => ({ value, label: words.views[value] }))}
          onChange={(view) => change({ view })}
        />
        {tagCount > MANY_TAGS && (
          <Switch
            label={words.allTags(tagCount)}
            checked={allTags}
            onChange={(allTags) => change({ allTags })}
          />
        )}
        <div className={styles.tools} role="group" aria-label={words.tools}>
          {TOOLS.filter((name) => name !== 'gates' || source.gates).map((name) => (
            <Button
              key={name}
              variant="quiet"
              disabled={!hasGrid}
              aria-pressed={tool === name}
              onClick={() => change({ tool: tool === name ? undefined : name })}
            >
              {words.toolNames[name]}
            </Button>
          ))}
        </div>
      </div>
      {hasGrid ? (
        <Workbench
          {...props}
          {...{ decoded, error, settings, change }}
          current={decoded.source.subject === source.subject}
          pins={held.pins}
          setPins={(pins) => hold({ subject: source.subject, pins })}
        />
      ) : error ? (
        <Note tone="error">{error.message}</Note>
      ) : (
        <p className={styles.empty}>{decoded && words.empty}</p>
      )}
    </div>
  );
}

interface WorkbenchProps extends Omit<Props, 'source'> {
  decoded: Decoded;
  error?: Error;
  /** False while the last sentence's lattice stands in for the one being computed. */
  current: boolean;
  settings: Settings;
  change(part: Partial<Settings>): void;
  /** As asked for, which the lattice may not yet honour. */
  pins: readonly Cell[];
  setPins(pins: readonly Cell[]): void;
}

function Workbench({
  decoded,
  error,
  current,
  focus,
  gold,
  settings,
  change,
  pins,
  setPins,
  children,
}: WorkbenchProps): ReactNode {
  const { source } = decoded;
  // The notes on a pin take this line's place, so that the grid does not move under the click.
  const hint = <p className={styles.note}>{useWording().hint}</p>;
  const { scene, reveal, showPosition, mark, setThrough } = useScene(
    decoded,
    settings,
    pins,
    current ? { focus, gold } : {},
  );
  // The last cell inspected outlives the pointer's visit, for the tools that follow it.
  const [visit, setVisit] = useState<{ subject: string; cell: Cell; active: boolean }>();
  const lastCell = visit?.subject === source.subject ? visit.cell : undefined;
  const inspected = visit?.active ? lastCell : undefined;
  const inspect = (cell: Cell | undefined) =>
    setVisit((last) =>
      cell ? { subject: source.subject, cell, active: true } : last && { ...last, active: false },
    );

  function togglePin(cell: Cell) {
    if (!current) return;
    const others = pins.filter(({ position }) => position !== cell.position);
    const wasPinned = pins.some(({ position, tag }) => position === cell.position && tag === cell.tag);
    setPins(wasPinned ? others : [...others, cell]);
  }

  return (
    <div className={styles.workbench} onKeyDown={({ key }) => key === 'Escape' && inspect(undefined)}>
      <div className={styles.main}>
        <LatticeGrid scene={scene} reveal={reveal} onInspect={inspect} onPin={togglePin} />
        <Legend scene={scene} />
        {children}
        <Suspense fallback={hint}>
          {(pins.length > 0 || gold || error) && current ? (
            <PathNotes {...{ scene, error, setPins }} hasGold={!!gold} />
          ) : (
            hint
          )}
        </Suspense>
        <Suspense>{visit && <Inspector scene={scene} cell={inspected} onThrough={setThrough} />}</Suspense>
      </div>
      <Suspense>
        {settings.tool && (
          <Dock {...{ scene, source, settings, change, inspected, lastCell, mark, showPosition }} />
        )}
      </Suspense>
    </div>
  );
}
