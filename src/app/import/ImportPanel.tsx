import type { ReactNode } from 'react';
import { activeDocument, useDocuments } from '../document/store.ts';
import { analysisOf, useTagging } from '../document/tagging.ts';
import { useModels } from '../models/store.ts';
import { wordProblem } from '../problems/index.ts';
import { Button, download, FileButton, Note, Progress, Row, Section } from '../ui/index.ts';
import { Contents } from './Contents.tsx';
import { importFiles } from './index.ts';
import { useMessages } from './messages.ts';
import { Ranking } from './Ranking.tsx';
import { SettingList } from './SettingList.tsx';
import { clearImport, setSettings, useImport } from './store.ts';

/** Right vocabularies miss a few tokens in a hundred. */
const SUSPECT_SHARE = 0.15;

function UnknownShare(): ReactNode {
  const t = useMessages();
  useTagging((state) => state.version);
  const { tokens: tokenCount, unknownTokens: unknownCount } = analysisOf(
    useDocuments(activeDocument)!,
  ).totals;
  if (tokenCount === 0) return null;
  const share = unknownCount / tokenCount;
  const message = t.unknown(`${(100 * share).toFixed(1)}%`, unknownCount);
  return share < SUSPECT_SHARE ? (
    <small>{message}</small>
  ) : (
    <Note tone="warning">{`${message} ${t.suspect}`}</Note>
  );
}

/** How the import stands: at work, stopped, waiting for a file, or running. */
function Status(): ReactNode {
  const t = useMessages();
  const { report, model, modelId, pending, progress, error, settings } = useImport();
  const isRunning = useModels(({ view, chosen }) => view === 'entities' && chosen === modelId) && model;
  const assumed = report?.findings.filter(({ source }) => source === 'assumed').length ?? 0;
  const problem = error ?? report?.problem;
  const doubted = problem?.code === 'import.shortVocabulary' && (problem.values as { name: string }).name;
  return (
    <Section>
      {!report && <p>{t.intro}</p>}
      {problem && <Note tone="error">{wordProblem(problem)}</Note>}
      {doubted && (
        <Button onClick={() => setSettings({ ...settings, vocabulary: doubted })}>{t.useAnyway}</Button>
      )}
      {report?.missing.map(({ part, problem }) => (
        <Note key={part} tone="error">
          {wordProblem(problem)}
        </Note>
      ))}
      {isRunning && <p role="status">{t.running(model.name, assumed)}</p>}
      {isRunning && <UnknownShare />}
      {report?.warnings.map((warning, n) => (
        <Note key={n} tone="warning">
          {wordProblem(warning)}
        </Note>
      ))}
      <Row>
        {model && (
          <Button
            variant="primary"
            disabled={pending > 0}
            onClick={() => download(`${model.name}.safetensors`, model.file)}
          >
            {t.download}
          </Button>
        )}
        <FileButton multiple onFiles={importFiles}>
          {t.addFiles}
        </FileButton>
        <FileButton folder onFiles={importFiles}>
          {t.addFolder}
        </FileButton>
        {(report || pending > 0) && (
          <Button variant="quiet" onClick={clearImport}>
            {t.clear}
          </Button>
        )}
      </Row>
      <div data-importing={pending > 0} style={{ visibility: pending > 0 ? undefined : 'hidden' }}>
        <Progress label={t.working} value={progress?.total ? progress.loaded / progress.total : undefined} />
        {progress?.file && <small>{t.reading(progress.file)}</small>}
      </div>
    </Section>
  );
}

/** Turns a framework's files into a model, and shows all that was read, inferred and assumed on the way. */
export function ImportPanel(): ReactNode {
  const report = useImport((state) => state.report);
  const hasModel = useImport((state) => state.model !== undefined);
  return (
    <>
      <Status />
      {report && <Contents report={report} />}
      {report && <SettingList report={report} />}
      {hasModel && <Ranking />}
    </>
  );
}
