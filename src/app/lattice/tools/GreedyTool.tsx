import { useMemo, type ReactNode } from 'react';
import { argMax } from '../../../crf/crf.ts';
import { formatScore } from '../format.ts';
import { useWording } from '../messages.ts';
import { biasedEmissions } from '../scene.ts';
import { Changes } from './Changes.tsx';
import { useToolWording } from './messages.ts';
import { isLegal, stepName, stepsOf } from '../step.ts';
import { useMarks, type ToolProps } from './tool.ts';
import styles from './Dock.module.css';

const MOST_ROWS = 100;

/** Each position's highest emission, with where the CRF overruled it and where it breaks the scheme. */
export function GreedyTool({ scene, mark, showPosition }: ToolProps): ReactNode {
  const words = useToolWording().greedy;
  const { token } = useWording();
  const { lattice, scheme, best } = scene;
  const { tokens, tags } = lattice;
  // What a correction or a hint does is no doing of the CRF.
  const emissions = useMemo(() => biasedEmissions(lattice), [lattice]);
  const { trace, columns, steps } = useMemo(() => {
    const path = emissions.map(argMax);
    const steps = stepsOf(path);
    const illegal = steps.flatMap((step, position) => (isLegal(scheme, step) ? [] : position));
    const columns = path.flatMap((tag, position) => (tag === best[position] ? [] : position));
    return { trace: { kind: 'greedy' as const, path, illegal }, columns, steps };
  }, [emissions, scheme, best]);
  useMarks(
    mark,
    useMemo(() => ({ trace, columns }), [trace, columns]),
  );

  const { path, illegal } = trace;
  return (
    <>
      <p>{words.intro}</p>
      <p role="status">
        <strong>{columns.length > 0 ? words.overruled(columns.length, path.length) : words.agrees}</strong>
      </p>
      {columns.length > 0 && (
        <>
          <ul className={styles.list}>
            {columns.slice(0, MOST_ROWS).map((position) => (
              <li key={position}>
                <button type="button" data-overruled={position} onClick={() => showPosition(position)}>
                  <b>{token(tokens[position]!)}</b>
                  <span>{words.instead(tags[best[position]!]!, tags[path[position]!]!)}</span>
                  <small>
                    {words.gaveUp(
                      formatScore(
                        emissions[position]![path[position]!]! - emissions[position]![best[position]!]!,
                      ),
                    )}
                  </small>
                </button>
              </li>
            ))}
          </ul>
          <p>
            {words.without} <Changes scene={scene} path={path} />
          </p>
        </>
      )}
      {illegal.length > 0 && (
        <>
          <p>
            <strong>{words.illegal(illegal.length)}</strong>
          </p>
          <ul className={styles.list}>
            {illegal.slice(0, MOST_ROWS).map((position) => {
              const at = Math.min(position, path.length - 1);
              return (
                <li key={position}>
                  <button type="button" data-illegal-step={position} onClick={() => showPosition(at)}>
                    <b>{token(tokens[at]!)}</b>
                    <span>{stepName(tags, steps[position]!)}</span>
                  </button>
                </li>
              );
            })}
          </ul>
        </>
      )}
    </>
  );
}
