import { typeColour } from '../../ui/index.ts';
import type { Wording } from '../messages.ts';
import type { Scene } from '../scene.ts';
import { readCell } from '../views.ts';
import { Backdrop, Paths } from './Edges.tsx';
import { Tags, Tokens } from './Headers.tsx';
import type { Layout } from './layout.ts';
import { Bonuses, CellNode, Others, Terminals } from './Nodes.tsx';
import type { Layers } from './VirtualGrid.tsx';

/** The drawing of a scene, for the screen and for export alike. */
export function layersOf(scene: Scene, layout: Layout, words: Wording): Layers {
  const { lattice, table, best, pins, progress, scheme } = scene;
  return {
    top: ({ columns }) => <Tokens scene={scene} layout={layout} positions={columns} words={words} />,
    side: ({ rows }) => <Tags scene={scene} layout={layout} rows={rows} words={words} />,
    under: ({ rows, columns }) => <Backdrop scene={scene} layout={layout} positions={columns} rows={rows} />,
    over: ({ columns }) => (
      <>
        <Paths scene={scene} layout={layout} positions={columns} />
        <Bonuses scene={scene} layout={layout} positions={columns} />
        <Terminals scene={scene} layout={layout} />
        {layout.shortlisted && table.view === 'marginals' && (
          <Others scene={scene} layout={layout} positions={columns} label={words.others} />
        )}
      </>
    ),
    cell({ row, column: position }, isCursor) {
      const tag = layout.tagsAt(position)[row]!;
      const name = lattice.tags[tag]!;
      const scored = position <= (progress?.scored ?? position);
      const { text, spoken, heat } = scored
        ? readCell(table, { position, tag }, layout.cellWidth >= 56)
        : { text: '', spoken: '', heat: 0.05 };
      const onPath = best[position] === tag && position >= (progress?.traced ?? 0);
      const isOutside = scheme.roles[tag] === 'O';
      const token = words.token(lattice.tokens[position]!);
      return (
        <CellNode
          key={position}
          {...{ position, text, onPath, isCursor }}
          heat={isOutside ? heat / 2 : heat}
          tag={name}
          role={onPath && !text && !isOutside && !layout.shortlisted ? scheme.roles[tag] : undefined}

          label={words.cell(token, name, spoken, onPath)}
          colour={typeColour(scheme.types[tag]!, 'line')}
          pinned={pins.some((pin) => pin.position === position && pin.tag === tag)}
          named={layout.shortlisted}
          x={layout.x(position)}
          y={(row + 0.5) * layout.rowHeight}
          width={layout.cellWidth}
          height={layout.cellHeight}
        />
      );
    },
  };
}
