import type { ReactNode } from 'react';
import { typeColour } from '../../ui/index.ts';
import { forwardTotal, PATH_STROKES, type Cell, type Scene, type Trace } from '../scene.ts';
import { stepScore, TERMINAL } from '../step.ts';
import { NEGLIGIBLE } from '../views.ts';
import { END_WIDTH, type Layout } from './layout.ts';

interface Props {
  scene: Scene;
  layout: Layout;
  /** The positions in view. */
  positions: readonly number[];
}

const WIDEST_FLOW = 7;

/** The two ends of the edge that reaches `to` from the tag `from`, unless one is off the shortlist. */
function endsOf(layout: Layout, from: number, to: Cell): [number, number, number, number] | undefined {
  const half = (position: number) =>
    (position < 0 || position >= layout.columns ? END_WIDTH : layout.cellWidth) / 2;
  const before = to.position - 1;
  const [y1, y2] = [layout.y({ position: before, tag: from }), layout.y(to)];
  if (y1 === undefined || y2 === undefined) return undefined;
  return [layout.x(before) + half(before), y1, layout.x(to.position) - half(to.position), y2];
}

function edge(layout: Layout, from: number, to: Cell): string {
  const ends = endsOf(layout, from, to);
  if (!ends) return '';
  const [x1, y1, x2, y2] = ends;
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

/** Each step is named by the position that it reaches, so the last one reaches END. */
const stepsInView = ({ layout, positions }: Props) =>
  positions.includes(layout.columns - 1) ? [...positions, layout.columns] : positions;

const stepOf = (layout: Layout, path: readonly number[], position: number) =>
  edge(layout, path[position - 1] ?? TERMINAL, { position, tag: path[position] ?? TERMINAL });

type RowsProps = Props & { rows: readonly number[] };

/** Where each cell's best way in comes from. */
function BackPointers({ scene, layout, positions, rows }: RowsProps): ReactNode {
  const { lattice, progress } = scene;
  const pointers = positions
    .filter((position) => position <= (progress?.scored ?? Infinity))
    .map((position) =>
      rows
        .map((row) => layout.tagsAt(position)[row]!)
        .filter((tag) => lattice.viterbi[position]![tag]! > -Infinity)
        .map((tag) => edge(layout, lattice.backPointers[position]![tag]!, { position, tag }))
        .join(''),
    );
  return (
    <path
      d={pointers.join('')}
      fill="none"
      stroke="var(--ink-faint)"
      strokeOpacity={0.4}
      strokeWidth={0.75}
      data-back-pointers
    />
  );
}

/** Every likely step, as wide as the probability that the path takes it. */
function Flows({ scene: { lattice, scheme }, layout, positions }: Props): ReactNode {
  const { forward, backward, emissions, bias, marginals } = lattice;
  const total = forwardTotal(lattice);
  const likely = (position: number): number[] =>
    layout.tagsAt(position).filter((tag) => marginals[position]![tag]! >= NEGLIGIBLE);
  return positions.flatMap((position) =>
    (position === 0 ? [TERMINAL] : likely(position - 1)).flatMap((from) =>
      likely(position).map((to) => {
        const arrival = (forward[position - 1]?.[from] ?? 0) + stepScore(lattice, { from, to });
        const onward = emissions[position]![to]! + bias[position]![to]! + backward[position]![to]!;
        const probability = Math.exp(arrival + onward - total);
        return (
          probability >= NEGLIGIBLE && (
            <path
              key={`${position} ${from} ${to}`}
              d={edge(layout, from, { position, tag: to })}
              fill="none"
              stroke={typeColour(scheme.types[to] || (scheme.types[from] ?? ''), 'line')}
              strokeOpacity={0.3}
              strokeWidth={Math.max(0.75, WIDEST_FLOW * probability)}
            />
          )
        );
      }),
    ),
  );
}

/** What lies behind the cells: shaded columns, and the steps that the view is about. */
export function Backdrop({ rows, ...props }: RowsProps): ReactNode {
  const { scene, layout } = props;
  const { table, link, progress } = scene;
  const linked = (position: number) =>
    link!.from < 0 === (position === 0) && link!.to < 0 === (position === layout.columns)
      ? edge(layout, link!.from, { position, tag: link!.to })
      : '';
  return (
    <>
      <Shade {...props} height={layout.rows * layout.rowHeight} />
      {table.view === 'viterbi' && <BackPointers {...props} rows={rows} />}
      {table.view === 'marginals' && <Flows {...props} />}
      {progress?.arriving && <Arriving {...props} cell={progress.arriving} />}
      {link && (
        <path d={stepsInView(props).map(linked).join('')} fill="none" {...PATH_STROKES.chosen} data-link />
      )}
    </>
  );
}

/** A cell that is being scored, with the allowed ways into it. */
function Arriving({ scene: { lattice }, layout, cell }: Props & { cell: Cell }): ReactNode {
  const { position, tag: to } = cell;
  const ways = (position === 0 ? [TERMINAL] : layout.tagsAt(position - 1)).filter(
    (from) => stepScore(lattice, { from, to }) + (lattice.viterbi[position - 1]?.[from] ?? 0) > -Infinity,
  );
  return (
    <g fill="none" stroke="var(--ink)">
      <path d={ways.map((from) => edge(layout, from, cell)).join('')} />
      {to !== TERMINAL && <Outline layout={layout} cell={cell} />}
    </g>
  );
}

function Outline({ layout, cell }: { layout: Layout; cell: Cell }): ReactNode {
  const { cellWidth: width, cellHeight: height } = layout;
  const [x, y] = [layout.x(cell.position), layout.y(cell)];
  return (
    y !== undefined && <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={4} />
  );
}

export function Shade({ scene, layout, positions, height }: Props & { height: number }): ReactNode {
  const { x, columnWidth } = layout;
  const bands = positions
    .filter((position) => scene.columns?.includes(position))
    .map((position) => `M${x(position) - columnWidth / 2} 0h${columnWidth}v${height}h${-columnWidth}z`);
  return <path d={bands.join('')} fill="var(--sunken)" fillOpacity={0.45} />;
}

/** The best path, and the paths drawn beside it. */
export function Paths(props: Props): ReactNode {
  const { scene, layout } = props;
  const traced = stepsInView(props).filter(
    (position) => position > (scene.progress?.traced ?? -1) || scene.progress?.traced === 0,
  );
  return (
    <g fill="none" strokeLinecap="round">
      <path
        d={traced.map((position) => stepOf(layout, scene.best, position)).join('')}
        {...PATH_STROKES.best}
        data-path="best"
      />
      {scene.traces.map((trace) => (
        <OtherPath key={trace.kind} {...props} trace={trace} />
      ))}
    </g>
  );
}

/** Drawn only where it leaves the best path, which it would otherwise hide. */
function OtherPath({ trace: { kind, path, illegal }, ...props }: Props & { trace: Trace }): ReactNode {
  const { scene, layout, positions } = props;
  const differs = (position: number) => path[position] !== scene.best[position];
  const steps = stepsInView(props);
  return (
    <g {...PATH_STROKES[kind]} data-path={kind}>
      <path
        d={steps
          .filter((position) => differs(position) || differs(position - 1))
          .map((position) => stepOf(layout, path, position))
          .join('')}
      />
      {positions.filter(differs).map((position) => (
        <Outline key={position} layout={layout} cell={{ position, tag: path[position]! }} />
      ))}
      {steps
        .filter((position) => illegal?.includes(position))
        .map((position) => {
          const ends = endsOf(layout, path[position - 1] ?? TERMINAL, {
            position,
            tag: path[position] ?? TERMINAL,
          });
          return ends && <Cross key={position} x={(ends[0] + ends[2]) / 2} y={(ends[1] + ends[3]) / 2} />;
        })}
    </g>
  );
}

function Cross({ x, y }: { x: number; y: number }): ReactNode {
  return (
    <g transform={`translate(${x} ${y})`} strokeDasharray="none" data-illegal>
      <circle r={7} fill="var(--danger)" stroke="var(--surface)" />
      <path d="M-2.5 -2.5l5 5m0 -5l-5 5" stroke="var(--surface)" />
    </g>
  );
}
