import { activeDocument, closeScratch, openScratch, setMode, useDocuments } from '../document/store.ts';
import {
  FIRST_CHOICES,
  type LatticeChoices,
  showLattice,
  useLatticeChoices,
  useLatticePane,
} from '../lattice/store.ts';
import { BUNDLED, choose, useModels } from '../models/store.ts';
import { changeChoices, editToy, resetToy, type ToyName, usePlayground } from '../playground/store.ts';
import { TOYS } from '../playground/toys.ts';
import { closePanel, openPanel, usePanel } from '../ui/panel.ts';

/** "Bai Juyi visits West Lake every day." Without 居易天, it is "…visits West Lake by day." */
const SENTENCE = '白居易天天游西湖。';

/** What a step shows: a toy in the playground or, without one, the sentence under the bundled model. */
type Stage = Pick<LatticeChoices, 'view' | 'tool'> & { toy?: ToyName };

export const STEPS = {
  vectors: { view: 'marginals', tool: 'lstm' },
  directions: { view: 'marginals', tool: 'lstm' },
  emissions: { view: 'emissions' },
  greedy: { toy: 'large', view: 'emissions', tool: 'greedy' },
  transitions: { toy: 'large', view: 'viterbi' },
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
    editToy({ ...TOYS[toy], gold: undefined }); // the loss comes last
    changeChoices(choices);
    openPanel('playground');
  } else {
    closePanel();
    openScratch(SENTENCE);
    showLattice(choices);
  }
}

/** Loads the model that the steps speak of, and returns the function that puts back all that the lesson changes. */
export function beginLesson(): () => void {
  const [panel, pane] = [usePanel.getState(), useLatticePane.getState()];
  const [choices, playground] = [useLatticeChoices.getState(), usePlayground.getState()];
  const { view, chosen } = useModels.getState().wanted ?? useModels.getState();
  const { mode } = useDocuments.getState();
  const shown = activeDocument()!;
  const setAside = { view, chosen };
  useModels.setState({ setAside });
  void choose({ view: 'entities', chosen: BUNDLED });
  return () => {
    const isUnchanged = (useModels.getState().wanted ?? useModels.getState()).chosen === BUNDLED;
    void choose(isUnchanged ? setAside : {}).then(() => {
      if (useModels.getState().setAside === setAside) useModels.setState({ setAside: undefined });
    });
    if (shown.transient === 'scratch') openScratch(shown.state.doc.toString());
    else closeScratch();
    setMode(mode);
    usePanel.setState(panel, true);
    useLatticePane.setState(pane, true);
    useLatticeChoices.setState(choices, true);
    usePlayground.setState(playground, true);
  };
}
