import { useId, useMemo, useState, type ReactNode } from 'react';
import { formatProbability, formatScore } from '../format.ts';
import { forwardTotal, indicesOf } from '../scene.ts';
import { Changes } from './Changes.tsx';
import { useToolWording } from './messages.ts';
import { useMarks, type ToolProps } from './tool.ts';
import styles from './Dock.module.css';

/** The n best paths. Choosing one draws it in the grid and shows its spans in the text. */
export function PathsTool({ scene, mark, showPosition }: ToolProps): ReactNode {
  const words = useToolWording().paths;
  const { lattice, best, pins } = scene;
  const paths = useMemo(() => lattice.paths.map((path) => indicesOf(lattice, path.tags)), [lattice]);
  const group = useId();
  const [choice, choose] = useState({ lattice, rank: 0 });
  const rank = choice.lattice === lattice ? choice.rank : 0;

  const { entities } = lattice.paths[rank]!;
  const marks = useMemo(
    () => (rank > 0 ? { trace: { kind: 'chosen' as const, path: paths[rank]! }, entities } : undefined),
    [rank, paths, entities],
  );
  useMarks(mark, marks);

  function onChoose(rank: number) {
    choose({ lattice, rank });
    if (rank > 0) showPosition(paths[rank]!.findIndex((tag, position) => tag !== best[position]));
  }

  const total = forwardTotal(lattice);
  const rows = lattice.paths.map(({ score }) => ({ score, probability: Math.exp(score - total) }));
  const covered = rows.reduce((sum, { probability }) => sum + probability, 0);
  return (
    <>
      <p className={styles.heading}>
        <strong>{words.intro(paths.length, formatProbability(covered), pins.length > 0)}</strong>
        <small>{words.score}</small>
        <small>{words.probability}</small>
      </p>
      <div className={styles.ranking} role="radiogroup" aria-label={words.label}>
        {rows.map(({ score, probability }, index) => (
          <label key={index} data-rank={index + 1}>
            <input type="radio" name={group} checked={index === rank} onChange={() => onChoose(index)} />
            <small>{index + 1}</small>
            {index === 0 ? <span>{words.best}</span> : <Changes scene={scene} path={paths[index]!} />}
            <span data-term="score">{formatScore(score)}</span>
            <span data-term="probability" style={{ backgroundSize: `${100 * probability}% 2px` }}>
              {formatProbability(probability)}
            </span>
          </label>
        ))}
      </div>
      <small>{words.hint}</small>
    </>
  );
}
