import type { Scheme } from '../../../crf/scheme.ts';
import type { Lattice } from '../../../engine/types.ts';
import type { Cell } from '../scene.ts';
import type { Size } from './useSize.ts';
import { bodyWidth, type Geometry } from './VirtualGrid.tsx';

/** With more tags than this, each position lists only its own front-runners. */
export const MANY_TAGS = 20;
const SHORTLIST = 7;

const TOP_HEIGHT = 44;
const SCROLL_BAR = 12;
/** Holds the START or END node and its edges. */
const MARGIN = 50;
/** Between columns, for the edges. */
const GAP = 11;
/** For the words that say what each tag means, which show in a grid of at least `ROOMY` pixels. */
const MEANING_WIDTH = 108;
const ROOMY = 600;
/** Under a shortlist, for the row of the other tags. */
const OTHERS_HEIGHT = 16;

/** Which tag sits in which row. */
export interface Arrangement {
  rows: number;
  shortlisted: boolean;
  tagsAt(position: number): readonly number[]; // [rows] top to bottom
}

export interface Layout extends Geometry, Arrangement {
  cellWidth: number;
  cellHeight: number;
  /** Where each tag's meaning starts, if there is room for it. */
  meaningsAt?: number;
  /** The centre of a column; −1 is START, and `columns` is END. */
  x(position: number): number;
  /** The centre of a cell; undefined if its tag is off the shortlist. */
  y(cell: Cell): number | undefined;
}

/** Each type's tags together and in the order B, I, E, S; the types in the model's own order. */
export function groupedByType({ roles, types }: Scheme): number[] {
  const rank = (tag: number) => 5 * types.indexOf(types[tag]!) + 'BIESO'.indexOf(roles[tag]!);
  return [...roles.keys()].sort((a, b) => rank(a) - rank(b));
}

export const everyTag = (order: readonly number[]): Arrangement => ({
  rows: order.length,
  shortlisted: false,
  tagsAt: () => order,
});

/**
 * Keeps the tags on `paths`, then the likely ones, then the highest emissions. They are ordered by
 * emission, which no pin changes, so that a cell stays about where it was clicked.
 */
export function shortlist(
  { emissions, marginals }: Lattice,
  paths: readonly (readonly number[])[],
): Arrangement {
  const columns = new Map<number, number[]>();
  function choose(position: number): number[] {
    const scores = emissions[position]!;
    const byEmission = (a: number, b: number) => scores[b]! - scores[a]! || a - b;
    const ranked = [...scores.keys()].sort(byEmission);
    const likely = ranked.filter((tag) => marginals[position]![tag]! >= 0.01);
    const kept = new Set([...paths.map((path) => path[position]!), ...likely, ...ranked]);
    return [...kept].slice(0, SHORTLIST).sort(byEmission);
  }
  return {
    rows: SHORTLIST,
    shortlisted: true,
    tagsAt(position) {
      if (!columns.has(position)) columns.set(position, choose(position));
      return columns.get(position)!;
    },
  };
}

const between = (low: number, value: number, high: number) =>
  Math.max(low, Math.min(high, Math.floor(value)));
const longest = (texts: readonly string[]) => Math.max(...texts.map((text) => text.length));

/** The height at which the rows are comfortable. */
export const naturalHeight = ({ rows, shortlisted }: Arrangement): number =>
  TOP_HEIGHT +
  SCROLL_BAR +
  (shortlisted ? OTHERS_HEIGHT : 0) +
  Math.min(rows, MANY_TAGS) * (shortlisted || rows < 8 ? 38 : 20);

/** Stretches rows and columns towards `room`, within what stays legible. */
export function layOut({ tokens, tags }: Lattice, arrangement: Arrangement, room: Size): Layout {
  const { rows, shortlisted, tagsAt } = arrangement;
  const columns = tokens.length;
  const tagWidth = 7 * longest(tags);
  const nameWidth = between(24, tagWidth + 10, 116);
  const hasMeanings = !shortlisted && room.width >= ROOMY;
  const sideWidth = shortlisted ? 0 : nameWidth + (hasMeanings ? MEANING_WIDTH : 0);
  const bottomHeight = shortlisted ? OTHERS_HEIGHT : 0;
  const content = Math.max(
    34,
    14 * longest(tokens.map(({ text }) => text)) - GAP,
    shortlisted ? tagWidth + 4 : 0,
  );
  const narrowest = Math.min(content, 84) + GAP;
  const columnWidth = between(
    narrowest,
    (room.width - sideWidth - 2 * MARGIN - SCROLL_BAR) / columns,
    rows < 6 ? 170 : 120,
  );
  const rowHeight = between(
    shortlisted ? 28 : 14,
    (room.height - TOP_HEIGHT - bottomHeight - SCROLL_BAR) / rows,
    80,
  );
  const geometry = {
    rows,
    columns,
    rowHeight,
    columnWidth,
    sideWidth,
    margin: MARGIN,
    topHeight: TOP_HEIGHT,
    bottomHeight,
  };
  return {
    ...geometry,
    ...arrangement,
    meaningsAt: hasMeanings ? nameWidth : undefined,
    cellWidth: between(narrowest - GAP, columnWidth / 2, 64),
    cellHeight: Math.min(36, rowHeight - (shortlisted ? 3 : Math.round(rowHeight / 7))),
    x(position) {
      if (position < 0) return END_WIDTH / 2 + 2;
      return position < columns
        ? MARGIN + (position + 0.5) * columnWidth
        : bodyWidth(geometry) - END_WIDTH / 2 - 2;
    },
    y({ position, tag }) {
      if (position < 0 || position >= columns) return (Math.min(rows, 11) * rowHeight) / 2;
      const row = tagsAt(position).indexOf(tag);
      return row < 0 ? undefined : (row + 0.5) * rowHeight;
    },
  };
}

/** The width of the START and END nodes. */
export const END_WIDTH = 42;
