import type { ReactNode } from 'react';
import type { Score, Scores } from '../../scoring/score.ts';
import { formatCount, Table, TypeChip } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './Scoring.module.css';

const percent = (share = 0): string => (share * 100).toFixed(2);

/** Precision, recall and F1 by type. With two models, each figure has the second's beneath it. */
export function ScoreTable({ scores }: { scores: Scores[] }): ReactNode {
  const t = useMessages();
  const types = [...new Set(scores.flatMap(({ types }) => Object.keys(types)))].sort();

  function row(key: string, label: ReactNode, pick: (scores: Scores) => Score | undefined): ReactNode {
    const [first, second] = scores.map(pick);
    return (
      <tr key={key}>
        <th scope="row">{label}</th>
        {(['precision', 'recall', 'f1'] as const).map((figure) => (
          <td key={figure}>
            {percent(first?.[figure])}
            {scores.length > 1 && <small> B {percent(second?.[figure])}</small>}
          </td>
        ))}
        <td>{formatCount((first ?? second)!.gold)}</td>
      </tr>
    );
  }

  return (
    <div className={styles.scores}>
      <Table>
        <thead>
          <tr>
            {t.columns.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row('all', t.overall, (all) => all)}
          {types.map((type) => row(`type ${type}`, <TypeChip type={type} />, ({ types }) => types[type]))}
          {types.length > 0 && row('boundaries', t.boundaries, ({ boundaries }) => boundaries)}
        </tbody>
      </Table>
    </div>
  );
}
