import type { ReactNode } from 'react';
import { useDocuments } from '../document/store.ts';
import { nameOfModel, useModels } from '../models/store.ts';
import { wordProblem } from '../problems/index.ts';
import { downloadTrained, useTraining } from '../train/store.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, formatCount, Note, Progress, Row, TypeChip } from '../ui/index.ts';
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
  const skipped = useQueue(({ answers }) => answers.filter(({ isSkipped }) => isSkipped).length);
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
  const { key, activity, outline, progress, trained, error, end, notices = [] } = useTraining();
  const retrained = usePlan((plan) => plan.retrained);
  const isInUse = useModels(({ chosen }) => chosen === retrained?.modelId);
  const report = (
    <Button variant="quiet" onClick={() => openPanel('train')}>
      {t.report}
    </Button>
  );
  if (error !== undefined) return <Note tone="error">{wordProblem(error)}</Note>;
  if (activity === 'train') {
    const share =
      outline && progress && progress.step / (outline.plan.settings.epochs * outline.counts.steps);
    return (
      <div className={styles.counts} role="status">
        {t.training} <Progress label={t.training} value={share} />
      </div>
    );
  }
  if (end === 'diverged')
    return (
      <Row>
        {t.stopped} {report}
      </Row>
    );
  if (!trained || !isInUse || key !== retrained!.runKey) return null;
  const { labels } = trained.report;
  return (
    <>
      <div className={styles.counts} role="status" data-retrained>
        {t.retrained(nameOfModel(retrained!.modelId))} {labels && t.learnt(labels.learnt, labels.total)}
        {report}
        <Button onClick={downloadTrained}>{t.download}</Button>
      </div>
      {notices.map((notice) => (
        <Note key={notice.message} tone="warning">
          {wordProblem(notice)}
        </Note>
      ))}
    </>
  );
}
