import { selectIn, useSelection } from '../../document/selection.ts';
import { openScratch } from '../../document/store.ts';
import { useEngine } from '../../engine/store.ts';
import { showLattice, subjectOf, useLatticeChoices } from '../store.ts';
import { choose, useModels } from '../../models/store.ts';
import { closePanel } from '../../ui/panel.ts';
import { fragmentOf, readFragment } from './fragment.ts';

const selectedSubject = (): string =>
  subjectOf(useEngine.getState().generation, useSelection.getState().text);

/** The page's address, with the selected sentence and what the lattice shows of it. */
export function linkToSelection(): string {
  const { text, focus } = useSelection.getState();
  const { pinned, asked, ...choices } = useLatticeChoices.getState();
  const question = asked?.subject === selectedSubject() ? asked.question : undefined;
  const fragment = fragmentOf({
    ...choices,
    text,
    task: useModels.getState().view,
    pins: pinned?.subject === selectedSubject() ? pinned.pins : [],
    focus: focus ?? question,
    asked: (focus ?? question)?.start === question?.start ? question?.type : undefined,
  });
  return new URL(location.pathname + fragment, location.href).href;
}

/** Shows the sentence of the address's fragment in a scratch document, and takes it out of the address. */
export async function openLink(engineStarted: Promise<void>): Promise<void> {
  const linked = readFragment(location.hash);
  if (!linked) return;
  history.replaceState(null, '', location.pathname + location.search);
  const { text, task, pins, focus, asked, ...choices } = linked;
  closePanel();
  selectIn(openScratch(text), focus ?? 0);
  showLattice(choices);

  // Pins belong to a model, so they wait for it.
  await engineStarted;
  await choose({ view: task });
  const subject = selectedSubject();
  showLattice({
    pinned: { subject, pins },
    asked: focus && asked !== undefined ? { subject, question: { ...focus, type: asked } } : undefined,
  });
}
