import type { ReactNode } from 'react';
import { Button, FileButton, Row } from '../ui/index.ts';
import { downloadBackup, restoreBackups } from './index.ts';
import { useMessages } from './messages.ts';

export function BackupControls(): ReactNode {
  const t = useMessages();
  return (
    <>
      <p>{t.about}</p>
      <Row>
        <Button variant="primary" onClick={downloadBackup}>
          {t.download}
        </Button>
        <FileButton accept=".json" onFiles={restoreBackups}>
          {t.restore}
        </FileButton>
      </Row>
    </>
  );
}
