import type { ReactNode } from 'react';
import { useStorage } from '../storage/keeper.ts';
import { Button, Card, FileButton, Note, Popover, Row } from '../ui/index.ts';
import { downloadBackup, restoreBackups } from './index.ts';
import { useMessages } from './messages.ts';

export function BackupMenu(): ReactNode {
  const t = useMessages();
  const isAtRisk = useStorage(({ keep, isPersistent }) => keep && isPersistent === false);
  const label = (
    <>
      {isAtRisk && <small>{t.atRisk} ·</small>} {t.backup}
    </>
  );
  return (
    <Popover label={label} width={340}>
      <Card>
        {isAtRisk && <Note tone="warning">{t.refused}</Note>}
        <p>{t.about}</p>
        <Row>
          <Button variant="primary" onClick={downloadBackup}>
            {t.download}
          </Button>
          <FileButton accept=".json" onFiles={restoreBackups}>
            {t.restore}
          </FileButton>
        </Row>
      </Card>
    </Popover>
  );
}
