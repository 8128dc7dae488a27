import { type ReactNode, useState } from 'react';
import { nameOfModel, useModels } from '../models/store.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { closePanel, openPanel } from '../ui/panel.ts';
import { Button, download, Progress, Row } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import {
  adoptTrained,
  discardRun,
  pauseTraining,
  resumeTraining,
  stopTraining,
  useTraining,
} from './store.ts';
import styles from './train.module.css';

/** How the run stands, and what can be done with it. */
export function Controls(): ReactNode {
  const t = useMessages();
  const { outline, progress, activity, end, secondsLeft, backend, trained, modelId } = useTraining();
  const isInUse = useModels(({ view, chosen }) => view === 'entities' && chosen === modelId);
  const [isAsking, setAsking] = useState(false);
  const step = progress?.step ?? 0;
  const epochs = outline?.plan.settings.epochs ?? 0;
  const share = outline && step / (epochs * outline.counts.steps);
  const state = activity ?? end!;
  const status = [
    outline ? t.states[state] : activity && t.states.show,
    outline && t.epoch(Math.max(1, Math.ceil(step / outline.counts.steps)), epochs),
    secondsLeft !== undefined && t.left(secondsLeft),
  ];

  async function adopt(): Promise<void> {
    notify(t.adopted(nameOfModel(await adoptTrained())));
    closePanel();
  }

  return (
    <div className={styles.controls} data-training={state} data-step={step}>
      <div>
        <h3>{status.filter(Boolean).join(' · ')}</h3>
        {outline && (
          <small>
            {t.outline(outline, backend && { webgpu: 'WebGPU', wasm: 'WASM', reference: 'f64' }[backend])}
          </small>
        )}
      </div>
      {isAsking ? (
        <Row>
          {t.discardQuestion}
          <Button variant="danger" onClick={discardRun}>
            {t.discard}
          </Button>
          <Button autoFocus onClick={() => setAsking(false)}>
            {t.cancel}
          </Button>
        </Row>
      ) : (
        <Row>
          {end === 'paused' && outline && (
            <>
              <Button
                variant={activity ? 'plain' : 'primary'}
                disabled={!!activity && activity !== 'train'}
                onClick={activity ? pauseTraining : resumeTraining}
              >
                {activity ? t.pause : t.resume}
              </Button>
              <Button disabled={step === 0 || (!!activity && activity !== 'train')} onClick={stopTraining}>
                {t.stop}
              </Button>
            </>
          )}
          {trained && !activity && (
            <>
              <Button variant="primary" disabled={isInUse} onClick={() => adopt().catch(reportError)}>
                {isInUse ? t.inUse : t.use}
              </Button>
              <Button onClick={() => download(`${outline!.name}.safetensors`, trained.file)}>
                {t.download}
              </Button>
              {outline!.plan.base && <Button onClick={() => openPanel('label')}>{t.openQueue}</Button>}
            </>
          )}
          {!activity && (
            <Button
              variant="quiet"
              onClick={trained || end === 'paused' ? () => setAsking(true) : discardRun}
            >
              {t.newRun}
            </Button>
          )}
        </Row>
      )}
      {(activity || outline) && <Progress label={t.states.train} value={share} />}
    </div>
  );
}
