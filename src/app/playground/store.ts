import { create } from 'zustand';
import { FIRST_CHOICES, type LatticeChoices } from '../lattice/store.ts';
import { type Toy, TOYS } from './toys.ts';

export type ToyName = keyof typeof TOYS;

interface PlaygroundState {
  name: ToyName;
  /** With the user's edits. */
  toys: Record<ToyName, Toy>;
  /** Counts the times that scores were put back, so that their fields start afresh. */
  resets: number;
  choices: LatticeChoices;
}

export const usePlayground = create<PlaygroundState>(() => ({
  name: 'small',
  toys: TOYS,
  resets: 0,
  choices: { ...FIRST_CHOICES, view: 'viterbi', tool: undefined },
}));

export function changeChoices(part: Partial<LatticeChoices>): void {
  usePlayground.setState(({ choices }) => ({ choices: { ...choices, ...part } }));
}

export function editToy(toy: Toy): void {
  usePlayground.setState(({ name, toys }) => ({ toys: { ...toys, [name]: toy } }));
}

/** Shows a toy with its first scores. */
export function resetToy(name: ToyName): void {
  usePlayground.setState(({ toys, resets }) => ({
    name,
    toys: { ...toys, [name]: TOYS[name] },
    resets: resets + 1,
  }));
}
