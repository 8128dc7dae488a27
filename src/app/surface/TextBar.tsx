import type { ReactNode } from 'react';
import { HistoryButtons } from '../corrections/HistoryButtons.tsx';
import { COMMAND_KEY } from '../corrections/shortcuts.ts';
import { activeDocument, addDocuments, setMode, useDocuments } from '../document/store.ts';
import {
  allAnalyses,
  analysisOf,
  isAllTagged,
  resumeTagging,
  stopTagging,
  useTagging,
} from '../document/tagging.ts';
import { useEngine } from '../engine/store.ts';
import { Download } from '../models/Download.tsx';
import { takeFiles } from '../ui/files.ts';
import { Button, FileButton, formatPercent, Icon, Progress, Segmented } from '../ui/index.ts';
import { DocumentMenu } from './DocumentMenu.tsx';
import { searchText } from './editor.ts';
import { FindingOptions, Legend } from './Legend.tsx';
import { useMessages } from './messages.ts';
import styles from './TextBar.module.css';

const MODES = ['edit', 'review'] as const;

/** Progress through all the open documents, while there is enough left to be worth showing. */
function Activity(): ReactNode {
  const t = useMessages();
  const halt = useTagging((state) => state.halt);
  const total = useDocuments(({ documents }) => documents.reduce((sum, { length }) => sum + length, 0));
  const done = allAnalyses().reduce((sum, { progress, document }) => sum + progress * document.length, 0);
  if (isAllTagged() || (!halt && total - done < 2000)) return null;
  const share = formatPercent(done / total);
  return (
    <>
      {!halt && <Progress label={t.tagging} value={done / total} />}
      <small>{halt ? t.stopped(share) : share}</small>
      <Button variant="quiet" onClick={halt ? resumeTagging : stopTagging}>
        {halt ? t.resume : t.stop}
      </Button>
    </>
  );
}

/** Above the text: which document it is, what was found in it, and what the keys do. `children` come last. */
export function TextBar({ children }: { children?: ReactNode }): ReactNode {
  const t = useMessages();
  useTagging((state) => state.version);
  const mode = useDocuments((state) => state.mode);
  const isReady = useEngine(({ model, loading }) => Boolean(model && !loading));
  const analysis = analysisOf(useDocuments(activeDocument)!);
  const modes = MODES.map((value) => ({
    value,
    label: t.modes[value],
    title: `${t.modeHints[value]} (${COMMAND_KEY}+E)`,
  }));
  return (
    <div className={styles.bar} data-tagged={analysis.isDone}>
      <div className={styles.documents}>
        <DocumentMenu />
        <Button
          variant="quiet"
          aria-label={t.create}
          title={t.create}
          onClick={() => addDocuments([{ text: '' }])}
        >
          <Icon name="plus" />
        </Button>
        <FileButton variant="quiet" title={t.openHint} multiple onFiles={takeFiles}>
          {t.open}
        </FileButton>
      </div>
      <div className={styles.findings}>
        <FindingOptions analysis={analysis} />
        <Legend analysis={analysis} />
        <div className={styles.activity}>{isReady ? <Activity /> : <Download />}</div>
      </div>
      <div className={styles.tools}>
        {analysis.document.transient === undefined && (
          <Button
            variant="quiet"
            aria-label={t.search.open}
            title={`${t.search.open} (${COMMAND_KEY}+F)`}
            onClick={searchText}
          >
            <Icon name="search" />
          </Button>
        )}
        <HistoryButtons />
        <Segmented label={t.mode} value={mode} options={modes} onChange={setMode} />
        {children}
      </div>
    </div>
  );
}
