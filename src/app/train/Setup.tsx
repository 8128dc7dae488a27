import { type FormEvent, type ReactNode, useMemo } from 'react';
import { readDocuments, type TaggedDocument } from '../document/results.ts';
import { useDocuments } from '../document/store.ts';
import { currentModelBytes, useEngine } from '../engine/store.ts';
import { Button, FileButton, Note, Row, Section, Segmented, Switch } from '../ui/index.ts';
import { useForm } from './form.ts';
import { useMessages } from './messages.ts';
import { FileChip, Options } from './Options.tsx';
import { checkedTextsOf, trainingTextsOf } from './sources.ts';
import { startTraining } from './store.ts';
import styles from './train.module.css';

export function Setup(): ReactNode {
  const t = useMessages();
  const form = useForm();
  const model = useEngine((state) => state.model);
  const documents = useDocuments((state) => state.documents);
  const sources = useMemo(
    () =>
      documents
        .map((document) => ({ document, texts: trainingTextsOf(document) }))
        .filter(({ texts }) => texts.length > 0),
    [documents],
  );
  const chosen = sources.filter(({ document }) => !form.excluded.includes(document.id));
  const corrected = chosen.filter(({ document }) => !document.gold);
  const isChecked = form.checked && corrected.length > 0;
  const hasWholeLabels = isChecked || form.files.length > 0 || chosen.some(({ document }) => document.gold);
  const hasText = hasWholeLabels || chosen.length > 0;
  const isScratch = form.from === 'scratch';
  const otherCell = model?.recurrent.find(({ cell }) => cell !== 'lstm')?.cell;
  const obstacle = isScratch
    ? hasText && !hasWholeLabels && t.scratchNeedsLabels
    : otherCell && t.onlyLstm(otherCell);
  const newType = corrected
    .flatMap(({ document }) => document.corrections())
    .find(({ type }) => type !== null && !model?.types.includes(type))?.type;
  const defaultName = isScratch ? 'my-model' : `${model?.name}-tuned`;

  async function start(event: FormEvent): Promise<void> {
    event.preventDefault();
    const { files, dev, encoding, embeddings, scheme } = form;
    const numbers = Object.entries(form.numbers).flatMap(([option, text]) =>
      text ? [[option, Number(text)]] : [],
    );
    const isChosen = ({ document }: TaggedDocument): boolean => !form.excluded.includes(document.id);
    await startTraining({
      name: form.name.trim() || defaultName,
      texts: isChecked
        ? (await readDocuments()).filter(isChosen).flatMap(checkedTextsOf)
        : chosen.flatMap(({ texts }) => texts),
      files,
      dev,
      encoding,
      options: { ...Object.fromEntries(numbers), scheme },
      ...(isScratch ? { embeddings } : { base: await currentModelBytes() }),
    });
  }

  const toggle = (id: string, included: boolean): void =>
    useForm.setState(({ excluded }) => ({
      excluded: included ? excluded.filter((other) => other !== id) : [...excluded, id],
    }));

  return (
    <form className={styles.setup} onSubmit={start}>
      <p className={styles.lead}>{t.lead}</p>
      <Section title={t.learnFrom}>
        {sources.map(({ document, texts }) => (
          <label key={document.id} className={styles.source}>
            <input
              type="checkbox"
              checked={!form.excluded.includes(document.id)}
              onChange={({ target }) => toggle(document.id, target.checked)}
            />
            <span>{document.name || t.untitled}</span>
            <small>
              {document.gold
                ? t.labelled(texts.length)
                : t.corrected(document.corrections().length, texts.length)}
            </small>
          </label>
        ))}
        {sources.length === 0 && form.files.length === 0 && <Note>{t.nothingYet}</Note>}
        <Row>
          {form.files.map((file, index) => (
            <FileChip
              key={index}
              file={file}
              onRemove={() => useForm.setState({ files: form.files.toSpliced(index, 1) })}
            />
          ))}
          <FileButton multiple onFiles={(files) => useForm.setState({ files: [...form.files, ...files] })}>
            {t.addFiles}
          </FileButton>
        </Row>
        {corrected.length > 0 && (
          <Switch
            label={t.checked}
            checked={form.checked}
            onChange={(checked) => useForm.setState({ checked })}
          />
        )}
        <small>{corrected.length === 0 ? t.formats : isChecked ? t.checkedHint : t.correctionsHint}</small>
        {newType && !hasWholeLabels && <Note tone="warning">{t.newTypeNeedsMore(newType)}</Note>}
      </Section>
      <Section title={t.startFrom}>
        <Segmented
          label={t.startFrom}
          value={form.from}
          options={[
            { value: 'current', label: t.current(model?.name ?? '…') },
            { value: 'scratch', label: t.scratch },
          ]}
          onChange={(from) => useForm.setState({ from })}
        />
        {obstacle ? (
          <Note tone="warning">{obstacle}</Note>
        ) : (
          <small>{isScratch ? t.scratchHint : t.currentHint}</small>
        )}
      </Section>
      <Options defaultName={defaultName} />
      <Row>
        <Button type="submit" variant="primary" disabled={!hasText || !!obstacle || (!isScratch && !model)}>
          {isScratch ? t.train : t.fineTune}
        </Button>
      </Row>
    </form>
  );
}
