import type { ReactNode } from 'react';
import { useDocuments } from '../document/store.ts';
import { useModels } from '../models/store.ts';
import { wordProblem } from '../problems/index.ts';
import { useMessages as useTrainingMessages } from '../train/messages.ts';
import { Question } from '../train/Question.tsx';
import { useTraining } from '../train/store.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, download, formatCount, Note, Progress, TypeChip } from '../ui/index.ts';
import { openPanel } from '../ui/panel.ts';
import { useMessages } from './messages.ts';
import { usePlan } from './plan.ts';
import styles from './queue.module.css';
import { canRetrain, retrain } from './retrain.ts';
import { useQueue } from './store.ts';

/** How much is labelled, and how the retraining stands. */
export function Standing({ types }: { types: string[] }): ReactNode {
  const t = useMessages();
  const documents = useDocuments((state) => state.documents);
  const skipped = useQueue(({ answers }) => answers.filter(({ kind }) => kind === 'skip').length);
  const training = useTraining();
  const checked = documents.reduce((sum, document) => sum + document.checked().length, 0);
  const names = documents.flatMap((document) => document.corrections());
  const counts = types.map((type) => [type, names.filter((name) => name.type === type).length] as const);
  return (
    <div className={styles.standing}>
      <div className={styles.counts} data-checked={checked}>
        <b>{t.checked(checked)}</b>
        {counts.map(
          ([type, count]) =>
            count > 0 && (
              <span key={type}>
                <TypeChip type={type} /> {formatCount(count)}
              </span>
            ),
        )}
        {skipped > 0 && <span>{t.skipped(skipped)}</span>}
        <Button disabled={!canRetrain(training)} onClick={() => retrain().catch(reportError)}>
          {t.retrain} <kbd>R</kbd>
        </Button>
      </div>
      <Retraining />
    </div>
  );
}

function Retraining(): ReactNode {
  const t = useMessages();
  const { key, activity, outline, progress, secondsLeft, trained, error, end, notices = [] } = useTraining();
  const { left } = useTrainingMessages();
  const retrained = usePlan((plan) => plan.retrained);
  const model = useModels(({ models, chosen }) =>
    models.find(({ id }) => id === chosen && id === retrained?.modelId),
  );
  const labels = key === retrained?.runKey ? trained?.report.labels : undefined;
  const report = <Button onClick={() => openPanel('train')}>{t.report}</Button>;
  const share = outline && progress && progress.step / (outline.plan.settings.epochs * outline.counts.steps);
  return (
    <>
      <Question onAnswer={retrain} />
      {error !== undefined && <Note tone="error">{wordProblem(error)}</Note>}
      {activity === 'train' ? (
        <div className={styles.counts}>
          <span role="status">{t.training}</span> <Progress label={t.training} value={share} />{' '}
          {secondsLeft !== undefined && left(secondsLeft)}
        </div>
      ) : end === 'diverged' ? (
        <div className={styles.counts} role="status">
          {t.stopped} {report}
        </div>
      ) : (
        model && (
          <div className={styles.counts} role="status" data-retrained>
            {t.retrained(model.name)} {labels && t.learnt(labels.learnt, labels.total)}
            {report}
            <Button onClick={() => download(`${model.name}.safetensors`, model.file)}>{t.download}</Button>
          </div>
        )
      )}
      {notices.map((notice) => (
        <Note key={notice.message} tone="warning">
          {wordProblem(notice)}
        </Note>
      ))}
    </>
  );
}
