import { useMemo, useState, type ReactNode } from 'react';
import { Switch } from '../../ui/index.ts';
import { formatScore } from '../format.ts';
import { useToolWording } from './messages.ts';
import { reportRules } from './rules.ts';
import { stepName, stepsOf, type Step } from '../step.ts';
import { useMarks, type ToolProps } from './tool.ts';
import styles from './Dock.module.css';
import { TransitionMap } from './TransitionMap.tsx';

/** The transition matrix, linked both ways to the grid, and the scheme's rules as the model keeps them. */
export function TransitionsTool({ scene, choices, change, inspected, mark }: ToolProps): ReactNode {
  const words = useToolWording().transitions;
  const { lattice, scheme, best } = scene;
  const { tags, transitions, start, end } = lattice;
  const [link, setLink] = useState<Step>();
  useMarks(
    mark,
    useMemo(() => link && { link }, [link]),
  );
  const taken = useMemo(
    () => [...new Map(stepsOf(best).map((step) => [`${step.from} ${step.to}`, step])).values()],
    [best],
  );
  const rules = useMemo(() => reportRules(lattice, scheme), [lattice, scheme]);
  const reached = inspected && lattice.viterbi[inspected.position]![inspected.tag]! > -Infinity;
  return (
    <>
      <TransitionMap
        {...{ tags, transitions, start, end }}
        only={scene.arrangement.shortlisted ? best : undefined}
        outlined={taken}
        linked={
          reached
            ? { from: lattice.backPointers[inspected.position]![inspected.tag]!, to: inspected.tag }
            : undefined
        }
        onInspect={setLink}
      />
      <Switch
        label={words.enforce}
        checked={choices.enforceScheme}
        onChange={(enforceScheme) => change({ enforceScheme })}
      />
      <ul className={styles.rules} aria-label={words.rulesLabel}>
        {rules.map(({ rule, weakest, score, verdict }) => (
          <li key={rule} data-rule={rule} data-verdict={verdict}>
            <span>{words.rules[rule]}</span>
            <em>{words.verdicts[verdict]}</em>
            {verdict !== 'forbidden' && (
              <small>{words.weakest(stepName(tags, weakest), formatScore(score))}</small>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
