import { type ReactNode, useEffect } from 'react';
import { useLanguage } from '../i18n/index.ts';
import { wordProblem } from '../problems/index.ts';
import { Note } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import { RunView } from './RunView.tsx';
import { Setup } from './Setup.tsx';
import { followRuns, useTraining } from './store.ts';
import styles from './train.module.css';

export function TrainPanel(): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const hasRun = useTraining(({ key }) => key !== undefined);
  const isElsewhere = useTraining((state) => state.isElsewhere);
  const error = useTraining((state) => state.error);
  useEffect(followRuns, []);
  return (
    <div className={styles.panel}>
      {error !== undefined && <Note tone="error">{wordProblem(error, language)}</Note>}
      {isElsewhere ? (
        <div data-training="elsewhere">
          <Note>{t.elsewhere}</Note>
        </div>
      ) : hasRun ? (
        <RunView />
      ) : (
        <Setup />
      )}
    </div>
  );
}
