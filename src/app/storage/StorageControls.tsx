import type { ReactNode } from 'react';
import { Button, Card, Popover, Switch } from '../ui/index.ts';
import { eraseEverything, setKeep, useStorage } from './keeper.ts';
import { useMessages } from './messages.ts';

/** `children` stand between the switch and the button that erases. */
export function StorageControls({ children }: { children?: ReactNode }): ReactNode {
  const t = useMessages();
  const { keep, state } = useStorage();
  const isFailing = keep && state === 'failed';
  return (
    <>
      <span
        title={t.keepHint}
        data-storage={keep ? state : 'off'}
        style={isFailing ? { color: 'var(--danger)' } : undefined}
      >
        <Switch label={isFailing ? t.failing : t.keep} checked={keep} onChange={setKeep} />
      </span>
      {children}
      <Popover label={t.erase} width={300}>
        <Card>
          <p>{t.eraseQuestion}</p>
          <Button variant="danger" onClick={eraseEverything}>
            {t.eraseNow}
          </Button>
        </Card>
      </Popover>
    </>
  );
}
