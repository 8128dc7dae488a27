import { closeScratch, openScratch } from '../document/store.ts';
import {
  FIRST_CHOICES,
  type LatticeChoices,
  showLattice,
  useLatticeChoices,
  useLatticePane,
} from '../lattice/store.ts';
import { changeChoices, resetToy, type ToyName, usePlayground } from '../playground/store.ts';
import { closePanel, openPanel, usePanel } from '../ui/panel.ts';

/** "Bai Juyi held office in Hangzhou." */
const SENTENCE = '白居易在杭州做官。';

/** What a step shows: a toy in the playground or, without one, the sentence under the model in use. */
type Stage = Pick<LatticeChoices, 'view' | 'tool'> & { toy?: ToyName };

export const STEPS = {
  vectors: { view: 'marginals', tool: 'lstm' },
  directions: { view: 'marginals', tool: 'lstm' },
  emissions: { view: 'emissions' },
  greedy: { toy: 'large', view: 'emissions', tool: 'greedy' },
  transitions: { toy: 'large', view: 'viterbi', tool: 'transitions' },
  viterbi: { view: 'viterbi', tool: 'steps' },
  sum: { toy: 'small', view: 'forward' },
  loss: { view: 'marginals' },
} satisfies Record<string, Stage>;

export type StepName = keyof typeof STEPS;

export function showStep(name: StepName): void {
  const { toy, view, tool }: Stage = STEPS[name];
  const choices = { ...FIRST_CHOICES, view, tool, pinned: undefined };
  if (toy) {
    resetToy(toy);
    changeChoices(choices);
    openPanel('playground');
  } else {
    closePanel();
    openScratch(SENTENCE);
    showLattice(choices);
  }
}

/** Notes what the lesson is about to change, and returns the function that puts it all back. */
export function rememberPage(): () => void {
  const [panel, pane] = [usePanel.getState(), useLatticePane.getState()];
  const [choices, playground] = [useLatticeChoices.getState(), usePlayground.getState()];
  return () => {
    closeScratch();
    usePanel.setState(panel, true);
    useLatticePane.setState(pane, true);
    useLatticeChoices.setState(choices, true);
    usePlayground.setState(playground, true);
  };
}
