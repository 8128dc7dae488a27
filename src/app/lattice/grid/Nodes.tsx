import { memo, type ReactNode } from 'react';
import { formatBrief, formatProbability, formatSigned, shorten } from '../format.ts';
import { forwardTotal, PATH_STROKES, type Scene } from '../scene.ts';
import { formatShare } from '../views.ts';
import { END_WIDTH, type Layout } from './layout.ts';
import { cellAttributes } from './VirtualGrid.tsx';

interface CellProps {
  position: number;
  tag: string;
  /** What a screen reader says. */
  label: string;
  text: string;
  /** Stands in a name's cell that has no figure, so that the best path spells its names. */
  role?: string;

  colour: string;
  heat: number;
  onPath: boolean;
  pinned: boolean;
  isCursor: boolean;
  /** Writes the tag in the cell, where rows have no label. */
  named: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Its props are all plain values, so that scrolling and hovering redraw only the cells that change. */
export const CellNode = memo(function CellNode(props: CellProps): ReactNode {
  const { position, tag, text, role, heat, onPath, pinned, named, width, height } = props;
  const ink = heat > 0.1 || onPath ? 'var(--ink)' : 'var(--ink-faint)';
  const fontSize = height > 24 && !named ? 13 : 10.5;
  return (
    <g
      {...cellAttributes(position, props.isCursor)}
      aria-label={props.label}
      aria-selected={pinned}
      data-position={position}
      data-tag={tag}
      data-on-path={onPath || undefined}

      transform={`translate(${props.x} ${props.y})`}
      textAnchor="middle"
      cursor="pointer"
    >
      <rect
        x={-width / 2}
        y={-height / 2}
        width={width}
        height={height}
        rx={4}
        fill={props.colour}
        fillOpacity={heat}
        stroke={onPath ? PATH_STROKES.best.stroke : undefined}
        strokeWidth={1.25}
      />
      {role && (
        <text y={fontSize * 0.36} fontSize={fontSize} fill="var(--ink)">
          {' '}
          {role}
        </text>
      )}

      {named && (
        <text y={-2} fontSize={10.5} fontWeight={600} fill={ink}>
          {shorten(tag, Math.floor(width / 6.5))}
        </text>
      )}
      <text
        y={named ? 10 : fontSize * 0.36}
        fontSize={fontSize}
        fontWeight={onPath && !named ? 600 : undefined}
        fill={ink}
      >
        {text}
      </text>
      {pinned && (
        <circle
          cx={-width / 2}
          cy={3 - height / 2}
          r={4.5}
          fill="var(--ink)"
          stroke="var(--surface)"
          strokeWidth={1.5}
        />
      )}
    </g>
  );
});

interface ColumnsProps {
  scene: Scene;
  layout: Layout;
  positions: readonly number[];
}

/** What a name elsewhere in the document adds, on the corner of each cell that gets it. */
export function Bonuses({ scene: { lattice }, layout, positions }: ColumnsProps): ReactNode {
  return positions.flatMap((position) =>
    lattice.bias[position]!.map((bonus, tag) => {
      const y = bonus > 0 ? layout.y({ position, tag }) : undefined;
      if (y === undefined) return null;
      const corner = `${layout.x(position) + layout.cellWidth / 2 + 2} ${y - layout.cellHeight / 2}`;
      return (
        <g key={`${position} ${tag}`} transform={`translate(${corner})`} data-bonus={bonus}>
          <circle r={8} fill="var(--ink)" stroke="var(--surface)" />
          <text y={3.2} textAnchor="middle" fontSize={9} fontWeight={600} fill="var(--surface)">
            {formatSigned(bonus, 0)}
          </text>
        </g>
      );
    }),
  );
}

/** Under a shortlist, the probability of all the tags that it leaves out, so that each column adds up. */
export function Others({
  scene: { lattice },
  layout,
  positions,
  label,
}: ColumnsProps & { label: string }): ReactNode {
  const y = layout.rows * layout.rowHeight + 12;
  return (
    <g textAnchor="middle" fontSize={10.5} fill="var(--ink-faint)">
      <text x={layout.x(-1)} y={y}>
        {label}
      </text>
      {positions.map((position) => {
        const listed = layout.tagsAt(position);
        const rest = lattice.marginals[position]!.reduce(
          (sum, p, tag) => (listed.includes(tag) ? sum : sum + p),
          0,
        );
        return (
          <g key={position} data-others={position}>
            <title>{`${label}: ${formatProbability(rest)}`}</title>
            <text x={layout.x(position)} y={y}>
              {formatShare(rest)}
            </text>
          </g>
        );
      })}
    </g>
  );
}

/** START, and END with the total that the view's recursion reaches there. */
export function Terminals({ scene, layout }: { scene: Scene; layout: Layout }): ReactNode {
  const { lattice, table, progress } = scene;
  const finished = !progress || progress.scored >= layout.columns;
  const total = { viterbi: lattice.paths[0]!.score, forward: forwardTotal(lattice) }[table.view as string];
  const y = layout.y({ position: -1, tag: -1 })!;
  return [-1, layout.columns].map((position) => (
    <g
      key={position}
      transform={`translate(${layout.x(position)} ${y})`}
      textAnchor="middle"
      data-node={position < 0 ? 'start' : 'end'}
    >
      <rect
        x={-END_WIDTH / 2}
        y={-10}
        width={END_WIDTH}
        height={20}
        rx={10}
        fill="var(--sunken)"
        stroke="var(--line-strong)"
      />
      <text y={3.5} fontSize={9.5} fontWeight={600} fill="var(--ink-soft)">
        {position < 0 ? 'START' : 'END'}
      </text>
      {position >= 0 && finished && total !== undefined && (
        <text y={24} fontSize={11} fontWeight={600} fill="var(--ink)">
          {formatBrief(total)}
        </text>
      )}
    </g>
  ));
}
