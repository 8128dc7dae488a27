import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { type KeyRow, readKey, unmasker } from '../../mask/key.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { Button, FileButton, Row } from '../ui/index.ts';
import styles from './mask.module.css';
import { useMessages } from './messages.ts';
import { useMask } from './store.ts';

/** Puts the names back into a text, with a saved key or that of the files that are being masked. */
export function Restore(): ReactNode {
  const t = useMessages();
  const { session, overview } = useMask();
  const [present, setPresent] = useState<KeyRow[]>();
  const [opened, setOpened] = useState<{ name: string; key: KeyRow[] }>();
  const [text, setText] = useState('');
  useEffect(() => {
    if (overview) session?.call((remote) => remote.key()).then(setPresent, reportError);
  }, [session, overview]);
  const key = opened?.key ?? present;
  const restore = useMemo(() => key && unmasker(key), [key]);
  const restored = restore?.(text) ?? '';

  async function openKey([file]: File[]): Promise<void> {
    setOpened({ name: file!.name, key: readKey(new Uint8Array(await file!.arrayBuffer()), file!.name) });
  }

  return (
    <div className={styles.restore}>
      <Row>
        <FileButton
          variant={key ? 'plain' : 'primary'}
          accept=".csv"
          onFiles={(files) => openKey(files).catch(reportError)}
        >
          {t.chooseKey}
        </FileButton>
        <small role="status">{key ? t.keyInUse(opened?.name, key.length) : t.noKey}</small>
      </Row>
      <label>
        {t.maskedText}
        <textarea
          lang="zh"
          placeholder={t.pasteHere}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      <label>
        {t.restoredText}
        <textarea lang="zh" readOnly value={restored} />
      </label>
      <Row>
        <Button
          disabled={!restored}
          onClick={() => navigator.clipboard.writeText(restored).then(() => notify(t.copied), reportError)}
        >
          {t.copy}
        </Button>
      </Row>
    </div>
  );
}
