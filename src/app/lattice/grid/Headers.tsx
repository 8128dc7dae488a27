import type { ReactNode } from 'react';
import { formatPercent, typeColour } from '../../ui/index.ts';
import { shorten } from '../format.ts';
import type { Wording } from '../messages.ts';
import { DOUBTFUL, positionsIn, type Scene } from '../scene.ts';
import { Shade } from './Edges.tsx';
import type { Layout } from './layout.ts';

/** About how many pixels a label takes at 11 px. */
const labelWidth = (label: string): number =>
  6 * label.length + 5 * (label.match(/\p{sc=Han}/gu)?.length ?? 0);

interface TokensProps {
  scene: Scene;
  layout: Layout;
  positions: readonly number[];
  words: Wording;
}

/** The sentence across the top, with its entities underlined and named. */
export function Tokens({ scene, layout, positions, words }: TokensProps): ReactNode {
  const { tokens, paths } = scene.lattice;
  const { x, cellWidth, columnWidth, topHeight } = layout;
  const entities = (scene.entities ?? paths[0]!.entities).filter(({ start, end }) =>
    positions.some((position) => tokens[position]!.end > start && tokens[position]!.start < end),
  );
  return (
    <g textAnchor="middle">
      <Shade scene={scene} layout={layout} positions={positions} height={topHeight} />
      {positions.map((position) => {
        const { text, added, unknown } = tokens[position]!;
        return added || !text.trim() ? (
          <text key={position} x={x(position)} y={33} fontSize={11} fill="var(--ink-faint)">
            {words.token(tokens[position]!)}
          </text>
        ) : (
          <text
            key={position}
            x={x(position)}
            y={34}
            fontSize={text.length > 2 ? 14 : 19}
            fontFamily="var(--font-text)"
            fill="var(--ink)"
          >
            {shorten(text, Math.floor(columnWidth / 14))}
            {unknown && (
              <tspan dy={-8} fontSize={10} fontFamily="var(--font-ui)" fill="var(--warning)">
                ?<title>{words.unknown}</title>
              </tspan>
            )}
          </text>
        );
      })}
      {entities.map((entity) => {
        const covered = positionsIn(scene.lattice, entity);
        const room = covered.length * columnWidth;
        const name = labelWidth(words.type(entity.type)) <= room ? words.type(entity.type) : entity.type;
        const confidence = words.givenPins(formatPercent(entity.confidence), scene.pins.length);
        const showsConfidence = entity.confidence < DOUBTFUL && labelWidth(`${name} ${confidence}`) <= room;
        const [left, right] = [x(covered[0]!) - cellWidth / 2, x(covered.at(-1)!) + cellWidth / 2];
        return (
          <g key={entity.start} data-name={entity.text}>
            <text x={(left + right) / 2} y={12} fontSize={11} fill={typeColour(entity.type, 'ink')}>
              {shorten(name, Math.floor((name.length * room) / labelWidth(name)))}
              {showsConfidence && <tspan fill="var(--warning)"> {confidence}</tspan>}
            </text>
            <rect
              x={left}
              y={39}
              width={right - left}
              height={2}
              rx={1}
              fill={typeColour(entity.type, 'line')}
            />
          </g>
        );
      })}
    </g>
  );
}

interface TagsProps {
  scene: Scene;
  layout: Layout;
  rows: readonly number[];
  words: Wording;
}

/** The tags down the side, each in its type's colour and, where there is room, with what it means. */
export function Tags({ scene: { lattice, scheme }, layout, rows, words }: TagsProps): ReactNode {
  if (layout.shortlisted) return null;
  return rows.map((row) => {
    const tag = layout.tagsAt(0)[row]!;
    const meaning = words.tagMeaning(scheme, tag);
    const y = (row + 0.5) * layout.rowHeight + 4;
    return (
      <g key={row} fontSize={11} data-row={lattice.tags[tag]}>
        <title>{meaning}</title>
        <text y={y} fontWeight={500} fill={typeColour(scheme.types[tag]!, 'ink')}>
          {shorten(lattice.tags[tag]!, 16)}
        </text>
        {layout.meaningsAt !== undefined && (
          <text x={layout.meaningsAt} y={y} fill="var(--ink-faint)">
            {shorten(meaning, 21)}
          </text>
        )}
      </g>
    );
  });
}
