import { create } from 'zustand';
import type { Pin } from '../../engine/types.ts';

/** Each view shows the lattice's table of the same name. */
export const VIEWS = ['marginals', 'emissions', 'viterbi', 'forward'] as const;
export type View = (typeof VIEWS)[number];

export const TOOLS = ['why', 'lstm', 'greedy', 'transitions', 'steps', 'paths', 'share'] as const;
export type ToolName = (typeof TOOLS)[number];

/** What the user has chosen to see of a lattice. */
export interface LatticeChoices {
  view: View;
  tool?: ToolName;
  allTags: boolean;
  enforceScheme: boolean;
  /** The pins hold for this sentence alone. */
  pinned?: { text: string; pins: readonly Pin[] };
}

export const FIRST_CHOICES: LatticeChoices = {
  view: 'marginals',
  tool: 'why',
  allTags: false,
  enforceScheme: false,
};

/** The choices for the lattice under the text. */
export const useLatticeChoices = create<LatticeChoices>(() => FIRST_CHOICES);

/** Shows why the text in focus is read as it is. */
export function askWhy(): void {
  useLatticeChoices.setState({ tool: 'why' });
}
