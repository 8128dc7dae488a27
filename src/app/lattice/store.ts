import { create } from 'zustand';
import type { Pin } from '../../engine/types.ts';
import type { Question } from '../../engine/why/types.ts';

/** Each view shows the lattice's table of the same name. */
export const VIEWS = ['marginals', 'emissions', 'viterbi', 'forward'] as const;
export type View = (typeof VIEWS)[number];

export const TOOLS = ['why', 'lstm', 'greedy', 'transitions', 'steps', 'paths'] as const;
export type ToolName = (typeof TOOLS)[number];

/** What the user has chosen to see of a lattice. */
export interface LatticeChoices {
  view: View;
  tool?: ToolName;
  allTags: boolean;
  enforceScheme: boolean;
  /** These two hold for one subject alone: one sentence under one model. Pins give their tags by name. */
  pinned?: { subject: string; pins: readonly Pin[] };
  asked?: { subject: string; question: Question };
}

export const FIRST_CHOICES: LatticeChoices = {
  view: 'marginals',
  tool: 'why',
  allTags: false,
  enforceScheme: false,
};

export const subjectOf = (modelGeneration: number, sentence: string): string =>
  `${modelGeneration} ${sentence}`;

/** The choices for the lattice under the text. */
export const useLatticeChoices = create<LatticeChoices>(() => FIRST_CHOICES);

/** `textShare` is the percentage of the height that the text takes, once the user has set it. */
export const useLatticePane = create<{ isClosed: boolean; textShare?: number }>(() => ({ isClosed: false }));

export const closeLattice = (): void => useLatticePane.setState({ isClosed: true });

/** Opens the lattice under the text, with these choices. */
export function showLattice(choices: Partial<LatticeChoices> = {}): void {
  useLatticeChoices.setState(choices);
  useLatticePane.setState({ isClosed: false });
}

/** Shows why the text in focus is read as it is. */
export function askWhy(): void {
  showLattice({ tool: 'why', asked: undefined });
}
