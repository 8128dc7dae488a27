import type { ReactNode } from 'react';
import { logSumExp } from '../../crf/crf.ts';
import { logPartition } from '../../crf/forward.ts';
import { pathScoreParts } from '../../crf/score.ts';
import { viterbi } from '../../crf/viterbi.ts';
import { formatProbability, formatScore } from '../lattice/format.ts';
import { Table } from '../ui/index.ts';
import { usePlaygroundWording } from './messages.ts';
import styles from './Playground.module.css';
import type { Toy } from './toys.ts';

/** Scores every path one by one, and sets the results beside those of the two recursions. */
export function EveryPath({ toy }: { toy: Toy }): ReactNode {
  const words = usePlaygroundWording();
  const { tokens, tags, emissions } = toy;
  const paths = tokens
    .reduce<number[][]>(
      (prefixes) => prefixes.flatMap((prefix) => tags.map((_, tag) => [...prefix, tag])),
      [[]],
    )
    .map((path) => ({ path, ...pathScoreParts(emissions, toy, path) }));
  const scores = paths.map(({ emission, transition }) => emission + transition);
  const [pooled, highest] = [logSumExp(scores), Math.max(...scores)];
  const figure = (name: string, score: number) => <b data-term={name}>{formatScore(score, 4)}</b>;
  return (
    <div className={styles.paths}>
      <p>
        {words.pooled} {figure('pooled', pooled)} = {words.forward}{' '}
        {figure('forward', logPartition(emissions, toy))}
      </p>
      <p>
        {words.highest} {figure('highest', highest)} = {words.viterbi}{' '}
        {figure('viterbi', viterbi(emissions, toy).score)}
      </p>
      <Table>
        <caption>{words.everyPath(paths.length)}</caption>
        <thead>
          <tr>
            {words.columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {paths.map(({ path, emission, transition }, index) => (
            <tr key={index} data-best={scores[index] === highest || undefined}>
              <th scope="row">{path.map((tag) => tags[tag]).join(' ')}</th>
              <td>{formatScore(emission)}</td>
              <td>{formatScore(transition)}</td>
              <td>{formatScore(scores[index]!)}</td>
              <td>{formatProbability(Math.exp(scores[index]! - pooled))}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      <small>{words.moral}</small>
    </div>
  );
}
