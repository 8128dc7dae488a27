import type { ReactNode } from 'react';
import { BACKEND_NAMES } from '../../backends/backend.ts';
import type { BackendChoice } from '../../backends/select.ts';
import { chooseBackend, useEngine } from '../engine/store.ts';
import { reportError } from '../ui/alerts.ts';
import { togglePanel } from '../ui/panel.ts';
import { Button, Card, Note, Popover, Segmented } from '../ui/index.ts';
import styles from './Badges.module.css';
import { useMessages } from './messages.ts';
import { useModels } from './store.ts';

const CHOICES: BackendChoice[] = ['auto', ...BACKEND_NAMES];

async function switchBackend(choice: BackendChoice): Promise<void> {
  const before = useEngine.getState().choice;
  try {
    await chooseBackend(choice);
  } catch (error) {
    useEngine.setState({ choice: before });
    reportError(error);
  }
}

export function ModelBadge(): ReactNode {
  const t = useMessages();
  const model = useEngine((state) => state.model);
  const own = useModels(({ view, chosen, models }) =>
    view === 'entities' ? models.find(({ id }) => id === chosen) : undefined,
  );
  return (
    <Button
      variant="quiet"
      className={styles.badge}
      data-model={own?.name ?? model?.name}
      onClick={() => togglePanel('model')}
    >
      {t.model} <b>{own?.name ?? model?.name ?? '…'}</b>
    </Button>
  );
}

/** Which backend runs and why, and the switch between them. */
export function BackendBadge(): ReactNode {
  const t = useMessages();
  const backend = useEngine((state) => state.backend);
  const choice = useEngine((state) => state.choice);
  if (!backend) return null;
  const reason = t.reasons[backend.reason];
  const label = (
    <>
      <i className={styles.light} data-reason={backend.reason} />
      <b>{t.backends[backend.name]}</b>
      <span className={styles.reason}>
        {backend.reason === 'chosen' || backend.reason === 'hardware' ? backend.device : reason}
      </span>
    </>
  );
  return (
    <Popover label={label} className={styles.badge} title={reason} width={370} data-backend={backend.name}>
      <Card>
        <h3>{t.backend}</h3>
        <Segmented
          label={t.backend}
          value={choice}
          options={CHOICES.map((value) => ({ value, label: t.backends[value] }))}
          onChange={switchBackend}
        />
        <p>{reason}</p>
        {backend.fault && <Note tone="warning">{backend.fault}</Note>}
        <small>{backend.device}</small>
      </Card>
    </Popover>
  );
}
