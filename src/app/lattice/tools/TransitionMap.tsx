import { useMemo, useRef, useState, type ReactNode } from 'react';
import { parseScheme } from '../../../crf/scheme.ts';
import { typeColour } from '../../ui/index.ts';
import { formatBrief, formatScore, shorten } from '../format.ts';
import { groupedByType } from '../grid/layout.ts';
import { useSize } from '../grid/useSize.ts';
import { cellAttributes, VirtualGrid, type Layers, type Spot } from '../grid/VirtualGrid.tsx';
import { useToolWording } from './messages.ts';
import { isLegal, stepName, stepScore, TERMINAL, type Step, type Transitions } from '../step.ts';
import styles from './TransitionMap.module.css';

interface Props extends Transitions {
  /** Leaves out the other tags. */
  only?: readonly number[];
  /** The steps to outline, such as those on the best path. */
  outlined?: readonly Step[];
  /** A step to pick out while the pointer is elsewhere. */
  linked?: Step;
  onInspect?(step: Step | undefined): void;
}

const MOST_ROWS = 15;

/** A CRF's scores as a heat map: a row for START and each tag left, a column for each tag reached and END. */
export function TransitionMap({ only, outlined = [], linked, onInspect, ...crf }: Props): ReactNode {
  const words = useToolWording().transitions;
  const { tags, transitions, start, end } = crf;
  const scheme = useMemo(() => parseScheme(tags), [tags]);
  const order = useMemo(
    () => groupedByType(scheme).filter((tag) => only?.includes(tag) ?? true),
    [scheme, only],
  );
  const strong = useMemo(() => strongScore([start, end, ...transitions].flat()), [transitions, start, end]);
  const stage = useRef<HTMLDivElement>(null);
  const { width } = useSize(stage);
  const [inspected, setInspected] = useState<Step>();
  const current = inspected ?? linked;

  const count = order.length + 1;
  const labelWidth = Math.min(100, 6.8 * Math.max(5, ...tags.map((tag) => tag.length)));
  const columnWidth = Math.max(24, Math.min(52, Math.floor((width - labelWidth - 10) / count)));
  const rowHeight = count < 8 ? 24 : 15;
  const geometry = {
    rows: count,
    columns: count,
    rowHeight,
    columnWidth,
    margin: 0,
    topHeight: labelWidth + 4,
    bottomHeight: 0,
    sideWidth: labelWidth + 8,
  };
  const stepAt = ({ row, column }: Spot) => ({
    from: order[row - 1] ?? TERMINAL,
    to: order[column] ?? TERMINAL,
  });
  const label = (tag: number, terminal: string, isCurrent: boolean) => ({
    fontSize: 10,
    fontWeight: isCurrent ? 700 : undefined,
    fill: typeColour(scheme.types[tag] ?? '', 'ink'),
    children: shorten(tags[tag] ?? terminal, 15),
  });
  const describe = (step: Step, format: (score: number) => string) =>
    `${stepName(tags, step)}: ${format(stepScore(crf, step))}${isLegal(scheme, step) ? '' : words.illegal}`;

  const [row, column] = linked ? [order.indexOf(linked.from) + 1, order.indexOf(linked.to)] : [0, -1];
  const reveal = useMemo(() => (column < 0 ? undefined : { row, column }), [row, column]);

  const layers: Layers = {
    top: ({ columns }) =>
      columns.map((column) => {
        const { to } = stepAt({ row: 0, column });
        const transform = `translate(${(column + 0.5) * columnWidth + 3} ${labelWidth}) rotate(-90)`;
        return <text key={column} transform={transform} {...label(to, 'END', to === current?.to)} />;
      }),
    side: ({ rows }) =>
      rows.map((row) => {
        const { from } = stepAt({ row, column: 0 });
        return (
          <text
            key={row}
            x={labelWidth + 4}
            y={(row + 0.5) * rowHeight + 3.5}
            textAnchor="end"
            {...label(from, 'START', from === current?.from)}
          />
        );
      }),
    cell(spot, isCursor) {
      const step = stepAt(spot);
      const score = stepScore(crf, step);
      const same = (other?: Step) => other?.from === step.from && other.to === step.to;
      return (
        <g
          key={spot.column}
          {...cellAttributes(spot.column, isCursor)}
          aria-label={describe(step, formatTiny)}
          data-from={tags[step.from] ?? 'START'}
          data-to={tags[step.to] ?? 'END'}
          data-linked={same(linked) || undefined}
          transform={`translate(${spot.column * columnWidth} ${spot.row * rowHeight})`}
        >
          <rect
            x={0.75}
            y={0.75}
            width={columnWidth - 1.5}
            height={rowHeight - 1.5}
            rx={2}
            fill="var(--neutral)"
            fillOpacity={0.7 * Math.min(1, Math.max(0, (1 + score / strong) / 2)) ** 2}
            stroke={same(linked) || outlined.some(same) ? 'var(--ink)' : undefined}
            strokeWidth={same(linked) ? 2.5 : 1.25}
          />
          {!isLegal(scheme, step) && <path d="M1 1h5l-5 5z" fill="var(--ink-faint)" fillOpacity={0.6} />}
          <text
            x={columnWidth / 2}
            y={rowHeight / 2 + 3}
            textAnchor="middle"
            fontSize={count < 8 ? 11 : 8.5}
            fill={score === -Infinity ? 'var(--ink-faint)' : 'var(--ink)'}
          >
            {formatTiny(score)}
          </text>
        </g>
      );
    },
  };

  return (
    <div className={styles.map}>
      <div ref={stage} style={{ maxHeight: geometry.topHeight + MOST_ROWS * rowHeight }}>
        <VirtualGrid
          label={words.label}
          geometry={geometry}
          layers={layers}
          reveal={reveal}
          onInspect={(spot) => {
            const step = spot && stepAt(spot);
            setInspected(step);
            onInspect?.(step);
          }}
        />
      </div>
      <p>
        <span data-readout>{current ? describe(current, formatScore) : words.key}</span>
        <span className={styles.scale}>
          {formatBrief(-strong)} <i /> +{formatBrief(strong)}
        </span>
      </p>
    </div>
  );
}

const thousands = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 1 });

/** About four characters. */
function formatTiny(score: number): string {
  const size = Math.abs(score);
  if (size < 1e3) return formatScore(score, size < 9.95 ? 1 : 0);
  return size < 1e15 ? thousands.format(score).replace('-', '−') : formatBrief(score);
}

/** The size of score that gets full colour. Bans, which frameworks write as −10,000 or so, would wash out the rest. */
function strongScore(scores: number[]): number {
  const sizes = Float64Array.from(scores, Math.abs)
    .filter((size) => size < 1e3)
    .sort();
  return Math.max(0.1, sizes[Math.floor(0.95 * sizes.length)] ?? 0);
}
