import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Span } from '../../crf/spans.ts';
import { foreignTypes, mapTypes, type TypeMap } from '../../scoring/type-map.ts';
import type { Range } from '../../text/ranges.ts';
import { selectIn, useSelection } from '../document/selection.ts';
import { activeDocument, showDocument, type TextDocument, useDocuments } from '../document/store.ts';
import { type ModelInfo, useEngine } from '../engine/store.ts';
import { openFiles } from '../open/index.ts';
import { Button, FileButton, Note, Progress, Section } from '../ui/index.ts';
import { useAnswers } from './answers.ts';
import { useMessages } from './messages.ts';
import { MistakeList } from './MistakeList.tsx';
import { buildReport, type Report } from './report.ts';
import { type Rival, RivalPicker } from './RivalPicker.tsx';
import { ScoreTable } from './ScoreTable.tsx';
import { suggestMapping, TypeMapping } from './TypeMapping.tsx';

interface ScoringProps {
  document: TextDocument;
  gold: readonly Span[];
  model: ModelInfo;
}

function Scoring({ document, gold, model }: ScoringProps): ReactNode {
  const t = useMessages();
  const [rival, setRival] = useState<Rival>();
  const first = useAnswers(
    document,
    useEngine((state) => state.generation),
  );
  const second = useAnswers(document, rival?.source);

  const types = useMemo(
    () =>
      [
        ...new Set([...gold.map(({ type }) => type), ...model.types, ...(second.answers?.types ?? [])]),
      ].sort(),
    [gold, model, second.answers],
  );
  const [chosenMapping, setMapping] = useState<TypeMap>();
  const mapping = useMemo(
    () => chosenMapping ?? suggestMapping(types, model.types),
    [chosenMapping, types, model],
  );

  const [report, setReport] = useState<Report>();
  useEffect(() => {
    if (first.answers?.text !== document.text) return setReport(undefined);
    let isCurrent = true;
    const models = [first.answers, second.answers].flatMap((answers) => (answers ? [answers.spans] : []));
    void buildReport(gold, models, mapping).then((built) => isCurrent && setReport(built));
    return () => void (isCurrent = false);
  }, [document.text, gold, first.answers, second.answers, mapping]);

  /** The lattice draws the gold path in the model's own tags. */
  function openInLattice(range: Range): void {
    selectIn(document.id, range);
    const toModel = new Map(model.types.map((type) => [mapping.get(type) ?? type, type]));
    const scored = mapTypes(useSelection.getState().gold ?? [], mapping);
    useSelection.setState({
      gold: scored.map((span) => ({ ...span, type: toModel.get(span.type) ?? span.type })),
    });
  }

  const error = first.error ?? second.error;
  const foreign = report ? foreignTypes(report.scores[0]!, model.types, mapping) : [];
  return (
    <>
      <Section>
        <small>{t.about(model.name, document.name)}</small>
        <RivalPicker rival={rival} onChange={setRival} />
        {error && <Note tone="error">{error}</Note>}
        {!error && (!report || (rival && !second.answers)) && (
          <Progress label={t.scoring} value={first.progress} />
        )}
        {report && <ScoreTable scores={report.scores} />}
        {foreign.length > 0 && <Note tone="warning">{t.foreign(foreign.join(', '))}</Note>}
        <TypeMapping types={types} modelTypes={model.types} mapping={mapping} onChange={setMapping} />
      </Section>
      {report && (
        <MistakeList
          text={document.text}
          rows={report.rows}
          isComparing={report.scores.length > 1}
          onOpen={openInLattice}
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
      <FileButton variant="primary" onFiles={(files) => openFiles(files, { as: 'labels' })}>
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
