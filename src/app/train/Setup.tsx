import type { ReactNode } from 'react';
import type { Layer } from '../../document/editing/annotations.ts';
import { currentLayer } from '../document/options.ts';
import { type TextDocument, useDocuments } from '../document/store.ts';
import { titleOf } from '../document/title.ts';
import { useEngine } from '../engine/store.ts';
import { distinctName, fileOfModel, nameOfModel, useModels, WORDS } from '../models/store.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, FileButton, Note, Row, Section, Segmented } from '../ui/index.ts';
import { openPanel } from '../ui/panel.ts';
import { type Form, kindOf, useForm } from './form.ts';
import { useMessages } from './messages.ts';
import { FileChip, Options } from './Options.tsx';
import { Question } from './Question.tsx';
import { hasLabels, reviewedTextOf, tunedName } from './sources.ts';
import { startTraining } from './store.ts';
import styles from './train.module.css';

/** What the form's choices come to. */
interface Choices {
  /** The id of the model to fine-tune. */
  baseId?: string;
  /** Whose corrections are learnt from. */
  layer: Layer;
  documents: TextDocument[];
  defaultName: string;
}

function choicesOf({ from, excluded }: Form): Choices {
  const { view, chosen } = useModels.getState();
  const documents = useDocuments
    .getState()
    .documents.filter(({ id, length }) => length > 0 && !excluded.includes(id));
  if (from === 'scratch') {
    const layer = documents.some((document) => hasLabels(document, 'entities')) ? 'entities' : 'words';
    return { layer, documents, defaultName: distinctName('my-model') };
  }
  const baseId = from === 'words' ? WORDS : chosen;
  const layer = from === 'entities' && view === 'entities' ? currentLayer() : from;
  return { baseId, layer, documents, defaultName: tunedName(baseId) };
}

async function start(): Promise<void> {
  const form = useForm.getState();
  const { baseId, layer, documents, defaultName } = choicesOf(form);
  const { files, dev, encoding, embeddings, scheme, onlyMyTypes, float32 } = form;
  const numbers = Object.entries(form.numbers[kindOf(form)]).flatMap(([option, text]) =>
    text ? [[option, Number(text)]] : [],
  );
  await startTraining({
    name: distinctName(form.name.trim() || defaultName),
    documents: documents.map((document) => reviewedTextOf(document, layer)),
    files,
    dev,
    encoding: encoding === 'utf-8' ? undefined : encoding,
    options: { ...Object.fromEntries(numbers), scheme },
    float32,
    ...(baseId
      ? { base: { name: nameOfModel(baseId), file: await fileOfModel(baseId) }, onlyMyTypes }
      : { embeddings }),
  });
}

function DocumentChoice({ document, layer }: { document: TextDocument; layer: Layer }): ReactNode {
  const t = useMessages();
  const excluded = useForm((form) => form.excluded);
  const others = excluded.filter((id) => id !== document.id);
  const detail = document.hasGold
    ? t.labelled
    : t.reviewed(document.corrections(layer).length, document.checked(layer).length);
  return (
    <label className={styles.source}>
      <input
        type="checkbox"
        checked={!excluded.includes(document.id)}
        onChange={({ target }) =>
          useForm.setState({ excluded: target.checked ? others : [...others, document.id] })
        }
      />
      <span>{titleOf(document)}</span>
      <small>{hasLabels(document, layer) ? detail : t.unlabelled}</small>
    </label>
  );
}

export function Setup(): ReactNode {
  const t = useMessages();
  const form = useForm();
  const { view, chosen } = useModels();
  const open = useDocuments((state) => state.documents);
  const inUse = useEngine((state) => state.model);
  const { baseId, layer, documents, defaultName } = choicesOf(form);
  // Only the model in use is known here. Of any other, the run itself says what stands in its way.
  const base = baseId === (view === 'entities' ? chosen : WORDS) ? inUse : undefined;

  const hasWholeLabels =
    form.files.length > 0 || documents.some((document) => document.checked(layer).length > 0);
  const corrections = documents.flatMap((document) => document.corrections(layer));
  const hasText = hasWholeLabels || corrections.length > 0;
  const otherCell = base?.recurrent.find(({ cell }) => cell !== 'lstm')?.cell;
  const obstacle = baseId
    ? otherCell && t.onlyLstm(otherCell)
    : hasText && !hasWholeLabels && t.scratchNeedsLabels;
  const newType = base && corrections.find(({ type }) => type !== null && !base.types.includes(type))?.type;

  return (
    <form
      className={styles.setup}
      onSubmit={(event) => {
        event.preventDefault();
        start().catch(reportError);
      }}
    >
      <p className={styles.lead}>{t.lead}</p>
      <Section title={t.learnFrom}>
        {open
          .filter((document) => document.length > 0 && (baseId || hasLabels(document, layer)))
          .map((document) => (
            <DocumentChoice key={document.id} document={document} layer={layer} />
          ))}
        {!hasText && <Note>{t.nothingYet}</Note>}
        <Row>
          {form.files.map((file, index) => (
            <FileChip
              key={index}
              file={file}
              onRemove={() => useForm.setState({ files: form.files.toSpliced(index, 1) })}
            />
          ))}
          <Button onClick={() => openPanel('label')}>{t.openQueue}</Button>
          <FileButton
            multiple
            title={t.formats}
            onFiles={(files) => useForm.setState({ files: [...form.files, ...files] })}
          >
            {t.addFiles}
          </FileButton>
        </Row>
        <small>{corrections.length > 0 ? t.correctionsHint : t.formats}</small>
        {newType && !hasWholeLabels && <Note tone="warning">{t.newTypeNeedsMore(newType)}</Note>}
      </Section>
      <Section title={t.startFrom}>
        <Segmented
          label={t.startFrom}
          value={form.from}
          options={[
            { value: 'entities', label: nameOfModel(chosen) },
            { value: 'words', label: WORDS },
            { value: 'scratch', label: t.scratch },
          ]}
          onChange={(from) => useForm.setState({ from })}
        />
        {obstacle ? (
          <Note tone="warning">{obstacle}</Note>
        ) : (
          <small>{baseId ? t.currentHint : t.scratchHint}</small>
        )}
      </Section>
      <Options defaultName={defaultName} />
      <Question onAnswer={start} />
      <Row>
        <Button type="submit" variant="primary" disabled={!hasText || !!obstacle}>
          {baseId ? t.fineTune : t.train}
        </Button>
      </Row>
    </form>
  );
}
