import { useCallback, useMemo, useState } from 'react';
import { parseScheme } from '../../crf/scheme.ts';
import type { Span } from '../../crf/spans.ts';
import type { Lattice, Pin } from '../../engine/types.ts';
import type { Range } from '../../text/ranges.ts';
import { goldPath } from './gold.ts';
import { everyTag, groupedByType, MANY_TAGS, shortlist } from './grid/layout.ts';
import type { Spot } from './grid/VirtualGrid.tsx';
import { indicesOf, positionsIn, type Marks, type Scene, type Trace } from './scene.ts';
import type { LatticeChoices } from './store.ts';
import type { Decoded } from './useLattice.ts';
import { tableOf } from './views.ts';

interface Stage {
  scene: Scene;
  /** The cells to scroll to. */
  reveal: Spot & { span: number };
  showPosition(position: number, count?: number): void;
  mark(marks: Marks | undefined): void;
  setThrough(path: readonly number[] | undefined): void;
}

/** State that lapses when the lattice changes, so that no path is drawn on another sentence. */
function useStateOf<Value>(lattice: Lattice): [Value | undefined, (value: Value | undefined) => void] {
  const [state, setState] = useState<{ lattice: Lattice; value: Value | undefined }>();
  const set = useCallback((value: Value | undefined) => setState({ lattice, value }), [lattice]);
  return [state?.lattice === lattice ? state.value : undefined, set];
}

/** Gathers the lattice, the selection and the tools' marks into what the grid draws. */
export function useScene(
  { lattice, source }: Decoded,
  { view, allTags }: LatticeChoices,
  askedPins: readonly Pin[],
  { focus, gold }: { focus?: Range; gold?: readonly Span[] },
): Stage {
  const [marks, mark] = useStateOf<Marks>(lattice);
  const [through, setThrough] = useStateOf<readonly number[]>(lattice);
  const scheme = useMemo(() => parseScheme(lattice.tags), [lattice]);
  const table = useMemo(() => tableOf(lattice, view), [lattice, view]);
  const best = useMemo(() => indicesOf(lattice, lattice.paths[0]!.tags), [lattice]);
  const pins = useMemo(
    () =>
      askedPins
        .map(({ position, tag }) => ({ position, tag: lattice.tags.indexOf(String(tag)) }))
        .filter(({ position, tag }) => lattice.emissions[position]?.[tag] !== undefined),
    [lattice, askedPins],
  );
  const focused = useMemo(() => (focus ? positionsIn(lattice, focus) : []), [lattice, focus]);

  const marked = marks?.trace;
  const traces = useMemo(() => {
    const path = gold && goldPath(lattice, scheme, gold, best);
    return [path && { kind: 'gold', path }, marked].filter((trace): trace is Trace => !!trace);
  }, [lattice, scheme, gold, best, marked]);
  const arrangement = useMemo(
    () =>
      lattice.tags.length > MANY_TAGS && !allTags
        ? shortlist(lattice, [best, ...traces.map(({ path }) => path)])
        : everyTag(groupedByType(scheme)),
    [lattice, scheme, allTags, best, traces],
  );

  // Scrolls when the sentence or its focus changes or a tool asks, and stays put when a pin does.
  const column =
    focused[0] ??
    Math.max(
      0,
      lattice.tokens.findIndex(({ added }) => !added),
    );
  const spotAt = (column: number, span: number) => ({
    column,
    span,
    row: arrangement.tagsAt(column).indexOf(best[column]!),
  });
  const key = `${column} ${focused.length} ${allTags} ${source.subject}`;
  const [target, setTarget] = useState({ key, spot: spotAt(column, focused.length || 1) });
  if (target.key !== key) setTarget({ key, spot: spotAt(column, focused.length || 1) });

  return {
    scene: {
      columns: focused,
      anchor: column,
      ...marks,
      ...{ lattice, scheme, table, best, pins, arrangement },
      traces: through ? [...traces, { kind: 'through', path: through }] : traces,
    },
    reveal: target.spot,
    showPosition: (position, count = 1) => setTarget({ key, spot: spotAt(position, count) }),
    mark,
    setThrough,
  };
}
