import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import type { Span } from '../../crf/spans.ts';
import { foreignTypes } from '../../scoring/type-map.ts';
import { selectIn } from '../document/selection.ts';
import { activeDocument, showDocument, type TextDocument, useDocuments } from '../document/store.ts';
import { type ModelInfo, useEngine } from '../engine/store.ts';
import { openFiles } from '../open/index.ts';
import { Button, FileButton, Note, Progress, Section } from '../ui/index.ts';
import { useAnswers } from './answers.ts';
import { useMessages } from './messages.ts';
import { MistakeList } from './MistakeList.tsx';
import { buildReport, type Report } from './report.ts';
import { RivalPicker } from './RivalPicker.tsx';
import { ScoreTable } from './ScoreTable.tsx';
import { changeSettings, effectiveMap, useScoreSettings } from './settings.ts';
import { TypeMapping } from './TypeMapping.tsx';

interface ScoringProps {
  document: TextDocument;
  gold: readonly Span[];
  model: ModelInfo;
}

function Scoring({ document, gold, model }: ScoringProps): ReactNode {
  const t = useMessages();
  const { rival, ...chosen } = useScoreSettings((state) => state[document.id]) ?? {};
  const first = useAnswers(
    document,
    useEngine((state) => state.generation),
  );
  const second = useAnswers(document, rival?.source);

  const goldTypes = useMemo(() => [...new Set(gold.map(({ type }) => type))], [gold]);
  const { loadedMap, choices } = chosen;
  const mapFor = useCallback(
    (modelTypes: readonly string[]) => effectiveMap(goldTypes, modelTypes, { loadedMap, choices }),
    [goldTypes, loadedMap, choices],
  );
  const mapping = mapFor(model.types);

  const [report, setReport] = useState<Report>();
  useEffect(() => {
    if (first.answers?.text !== document.text) return setReport(undefined);
    let isCurrent = true;
    const models = [first.answers, second.answers].flatMap((answers) =>
      answers ? [{ spans: answers.spans, types: mapFor(answers.types) }] : [],
    );
    void buildReport(gold, models).then((built) => isCurrent && setReport(built));
    return () => void (isCurrent = false);
  }, [document.text, gold, first.answers, second.answers, mapFor]);

  const error = first.error ?? second.error;
  const foreign = report ? foreignTypes(report.scores[0]!, model.types, mapping) : [];
  return (
    <>
      <Section>
        <small>{t.about(model.name, document.name)}</small>
        <RivalPicker rival={rival} onChange={(rival) => changeSettings(document.id, { rival })} />
        {error && <Note tone="error">{error}</Note>}
        {!error && (!report || (rival && !second.answers)) && (
          <Progress label={t.scoring} value={first.progress} />
        )}
        {report && <ScoreTable scores={report.scores} />}
        {foreign.length > 0 && <Note tone="warning">{t.foreign(foreign.join(', '))}</Note>}
        <TypeMapping
          types={[...new Set([...goldTypes, ...model.types])].sort()}
          modelTypes={model.types}
          mapping={mapping}
          onChoose={(map, isWholeMap) =>
            changeSettings(
              document.id,
              isWholeMap
                ? { loadedMap: map, choices: undefined }
                : { choices: new Map([...(choices ?? []), ...map]) },
            )
          }
        />
      </Section>
      {report && (
        <MistakeList
          text={document.text}
          rows={report.rows}
          isComparing={report.scores.length > 1}
          onOpen={(range) => selectIn(document.id, range)}
        />
      )}
    </>
  );
}

export function ScorePanel(): ReactNode {
  const t = useMessages();
  const model = useEngine((state) => state.model);
  const document = useDocuments(activeDocument);
  const documents = useDocuments((state) => state.documents);
  if (document?.gold && model) {
    return (
      <Scoring key={`${document.id} ${model.types}`} document={document} gold={document.gold} model={model} />
    );
  }
  return (
    <Section>
      <p>{t.needsLabels}</p>
      <FileButton variant="primary" multiple onFiles={(files) => openFiles(files, { labels: 'required' })}>
        {t.openLabelled}
      </FileButton>
      {documents
        .filter(({ gold }) => gold)
        .map(({ id, name }) => (
          <Button key={id} onClick={() => showDocument(id)}>
            {name}
          </Button>
        ))}
    </Section>
  );
}
