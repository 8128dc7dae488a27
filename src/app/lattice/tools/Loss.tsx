import { useMemo, type ReactNode } from 'react';
import { logPartition } from '../../../crf/forward.ts';
import { pathScoreParts } from '../../../crf/score.ts';
import { formatProbability, formatScore } from '../format.ts';
import type { Scene } from '../scene.ts';
import { useToolWording } from './messages.ts';

/** What training would charge if `path` were the right answer, as an equation with its terms named. */
export function Loss({
  scene: { lattice, pins },
  path,
}: {
  scene: Scene;
  path: readonly number[];
}): ReactNode {
  const words = useToolWording().loss;
  const { emission, transition } = pathScoreParts(lattice.emissions, lattice, path);
  // Training sees the model alone, without what the user's knowledge adds.
  const logZ = useMemo(
    () => (lattice.overrides.length > 0 ? logPartition(lattice.emissions, lattice) : lattice.logZ),
    [lattice],
  );
  const loss = Math.max(0, logZ - emission - transition);
  const term = (name: keyof typeof words, value: string) => (
    <>
      {words[name]} <b data-term={name}>{value}</b>
    </>
  );
  return (
    <span>
      {term('loss', loss === Infinity ? '∞' : formatScore(loss))} = {term('logZ', formatScore(logZ))} − (
      {term('emission', formatScore(emission))} + {term('transition', formatScore(transition))}) ·{' '}
      {term(pins.length > 0 ? 'unpinnedProbability' : 'probability', formatProbability(Math.exp(-loss)))}
    </span>
  );
}
