import { logSumExp } from '../../crf/crf.ts';
import type { Scheme } from '../../crf/scheme.ts';
import type { Entity, Lattice } from '../../engine/types.ts';
import type { Range } from '../../text/ranges.ts';
import type { Arrangement } from './grid/layout.ts';
import type { Step } from './step.ts';
import type { ScoreTable } from './views.ts';

/** A name less likely than this shows its confidence. */
export const DOUBTFUL = 0.9;

export interface Cell {
  position: number;
  tag: number;
}

/** A path drawn beside the best one. */
export interface Trace {
  kind: 'through' | 'rival' | 'asked' | 'chosen' | 'gold' | 'greedy';
  path: readonly number[]; // [positions]
  /** The positions that it reaches by a step that the tag scheme forbids; `positions` stands for END. */
  illegal?: readonly number[];
}

/** What a tool adds to the grid. */
export interface Marks {
  trace?: Trace;
  /** Shown under the tokens in place of the best path's. */
  entities?: readonly Entity[];
  /** The columns to shade. */
  columns?: readonly number[];
  /** A transition to pick out at every position. */
  link?: Step;
  /** Part of the way through the recursion. */
  progress?: {
    /** The last position with scores. */
    scored: number;
    /** The first position that the backtrace has reached. */
    traced: number;
    /** The cell whose ways in are being weighed. */
    arriving?: Cell;
  };
}

/** Everything that the grid draws. */
export interface Scene extends Omit<Marks, 'trace'> {
  lattice: Lattice;
  scheme: Scheme;
  table: ScoreTable;
  arrangement: Arrangement;
  /** Where the focus or, without one, the text begins. */
  anchor: number;
  best: readonly number[]; // [positions]
  traces: readonly Trace[];
  pins: readonly Cell[];
}

export const indicesOf = ({ tags }: Lattice, path: readonly string[]): number[] =>
  path.map((tag) => tags.indexOf(tag));

/** The positions of the tokens that overlap a range of the text. */
export const positionsIn = ({ tokens }: Lattice, { start, end }: Range): number[] =>
  tokens.flatMap((token, position) =>
    !token.added && token.end > start && token.start < end ? [position] : [],
  );

/** The text of the tokens that overlap a range. */
export const textIn = (lattice: Lattice, range: Range): string =>
  positionsIn(lattice, range)
    .map((position) => lattice.tokens[position]!.text)
    .join('');

/** The log-sum-exp of the paths through the pins: log Z when there are none. */
export const forwardTotal = ({ forward, end }: Lattice): number =>
  logSumExp(forward.at(-1)!.map((score, tag) => score + end[tag]!));

/** The scores that decoding adds up [positions, tags]: each emission, plus what the user's knowledge adds. */
export const biasedEmissions = ({ emissions, bias }: Lattice): number[][] =>
  emissions.map((row, position) => row.map((score, tag) => score + bias[position]![tag]!));

const DASHED = { stroke: 'var(--ink-soft)', strokeWidth: 1.5, strokeDasharray: '4 3' };

/** Hues belong to types, so paths differ by their line. Only one of the dashed ones shows at a time. */
export const PATH_STROKES = {
  best: { stroke: 'var(--ink)', strokeWidth: 1.5 },
  through: { stroke: 'var(--ink)', strokeWidth: 1.75, strokeDasharray: '0.5 3.5' },
  gold: { stroke: 'var(--neutral)', strokeWidth: 5, strokeOpacity: 0.5 },
  rival: DASHED,
  asked: DASHED,
  chosen: DASHED,
  greedy: DASHED,
};
