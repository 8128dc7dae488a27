import { type ReactNode, useState } from 'react';
import { Button, Card, Icon, Note, Popover, Row, Switch } from '../ui/index.ts';
import { eraseEverything, setKeep, useStorage } from './keeper.ts';
import { useMessages } from './messages.ts';

function Erase(): ReactNode {
  const t = useMessages();
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Row>
        <Button aria-expanded={isAsking} onClick={() => setAsking(!isAsking)}>
          {t.erase}
        </Button>
        {isAsking && (
          <Button variant="danger" onClick={eraseEverything}>
            {t.eraseNow}
          </Button>
        )}
      </Row>
      {isAsking && <Note tone="warning">{t.eraseQuestion}</Note>}
    </>
  );
}

/** Says whether the work is saved. `children` stand between the switch and the button that erases. */
export function StorageControls({ children }: { children?: ReactNode }): ReactNode {
  const t = useMessages();
  const { keep, state, isPersistent } = useStorage();
  const isSaved = keep && state !== 'failed';
  const isAtRisk = isSaved && isPersistent === false;
  const label = (
    <>
      <span style={keep && !isSaved ? { color: 'var(--danger)' } : undefined}>
        {isSaved ? t.saved : t.unsaved}
      </span>
      {isAtRisk && <small>· {t.atRisk}</small>}
      <Icon name="up" />
    </>
  );
  return (
    <Popover label={label} width={340} data-storage={keep ? state : 'off'}>
      <Card>
        <Switch label={t.keep} checked={keep} onChange={setKeep} />
        <small>{t.keepHint}</small>
        {isAtRisk && <Note tone="warning">{t.refused}</Note>}
        {children}
        <Erase />
      </Card>
    </Popover>
  );
}
