import { type ReactNode, useEffect, useState } from 'react';
import { useTaggingOptions } from '../document/options.ts';
import { useDocuments } from '../document/store.ts';
import { useEngine } from '../engine/store.ts';
import { useOpening } from '../open/store.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, FileButton, Progress, Row, Segmented } from '../ui/index.ts';
import { Files } from './Files.tsx';
import styles from './mask.module.css';
import { useMessages } from './messages.ts';
import { PreviewPane } from './PreviewPane.tsx';
import { Restore } from './Restore.tsx';
import { Review } from './Review.tsx';
import { openDocuments } from './session.ts';
import { Settings } from './Settings.tsx';
import { addFiles, addOpenFiles, readAgain, saveCopies, saveKey, startOver, useMask } from './store.ts';

export function MaskPanel(): ReactNode {
  const t = useMessages();
  const [job, setJob] = useState<'mask' | 'restore'>('mask');
  const { originals, overview, progress, session } = useMask();
  const dictionary = useTaggingOptions((state) => state.dictionary);
  const generation = useEngine((state) => state.generation);
  useEffect(() => {
    if (session && !session.ended && !session.isCurrent) void readAgain();
  }, [session, dictionary, generation]);
  const canSave = !progress && !!overview?.files.length;

  return (
    <div className={styles.mask}>
      <div className={styles.bar}>
        <Segmented
          label={t.job}
          value={job}
          options={(['mask', 'restore'] as const).map((value) => ({ value, label: t.jobs[value] }))}
          onChange={setJob}
        />
        {job === 'mask' && originals.length > 0 && (
          <Row>
            <Button variant="quiet" onClick={startOver}>
              {t.startOver}
            </Button>
            <FileButton multiple onFiles={addFiles}>
              {t.addFiles}
            </FileButton>
            <Button disabled={!canSave} title={t.keyWarning} onClick={saveKey}>
              {t.saveKey}
            </Button>
            <Button variant="primary" disabled={!canSave} onClick={saveCopies}>
              {t.saveCopies(overview?.files.length ?? 0)}
            </Button>
          </Row>
        )}
      </div>
      {progress && <Progress label={t.working} value={progress.share} />}
      {job === 'restore' ? (
        <Restore />
      ) : originals.length === 0 ? (
        <Invitation />
      ) : (
        overview && (
          <div className={styles.columns}>
            <div className={styles.side}>
              <Files overview={overview} />
              <Settings overview={overview} />
            </div>
            <PreviewPane overview={overview} />
            <Review overview={overview} />
          </div>
        )
      )}
    </div>
  );
}

function Invitation(): ReactNode {
  const t = useMessages();
  const documents = useDocuments((state) => state.documents).filter(({ length }) => length > 0);
  const byDocument = useOpening((state) => state.byDocument);
  const sources = [
    ...new Map(
      documents.flatMap(({ id }) => byDocument[id] ?? []).map((source) => [source.file, source]),
    ).values(),
  ];
  const maskDocuments = (): Promise<void> =>
    openDocuments().then((originals) => readAgain({ originals }), reportError);
  return (
    <div className={styles.invitation}>
      <h3>{t.invitation}</h3>
      <p>{t.promise}</p>
      <Row>
        <FileButton variant="primary" folder onFiles={addFiles}>
          {t.chooseFolder}
        </FileButton>
        <FileButton multiple onFiles={addFiles}>
          {t.chooseFiles}
        </FileButton>
        {sources.length > 0 && (
          <Button onClick={() => addOpenFiles(sources).catch(reportError)}>
            {t.useFiles(sources.length)}
          </Button>
        )}
        {documents.length > 0 && <Button onClick={maskDocuments}>{t.useDocuments(documents.length)}</Button>}
      </Row>
    </div>
  );
}
