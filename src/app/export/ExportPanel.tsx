import { type ReactNode, useState } from 'react';
import { tagsEveryWord } from '../../crf/scheme.ts';
import { EXPORT_FORMATS, type ExportFormat } from '../../formats/write/index.ts';
import { labellingInterface } from '../../formats/write/json.ts';
import { useDocuments } from '../document/store.ts';
import { useEngine } from '../engine/store.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, Note, Progress, Section, Segmented } from '../ui/index.ts';
import { openPanel } from '../ui/panel.ts';
import styles from './ExportPanel.module.css';
import { useMessages } from './messages.ts';
import { saveAs, saveMasked } from './save.ts';

type Format = ExportFormat | 'masked';

const FORMATS = [...Object.keys(EXPORT_FORMATS), 'masked'] as Format[];

export function ExportPanel(): ReactNode {
  const t = useMessages();
  const model = useEngine((state) => state.model);
  const { documents, activeId } = useDocuments();
  const [format, setFormat] = useState<Format>('jsonl');
  const [scope, setScope] = useState<'current' | 'all'>('all');
  const [isSaving, setSaving] = useState(false);

  const written = documents.filter(({ length }) => length > 0);
  const only = scope === 'current' && written.length > 1 ? activeId : undefined;
  const hasText = written.some(({ id }) => id === (only ?? id));
  const cannotMask = format === 'masked' && model !== undefined && tagsEveryWord(model.tags);

  async function save(): Promise<void> {
    setSaving(true);
    await (format === 'masked' ? saveMasked(only) : saveAs(format, only)).catch(reportError);
    setSaving(false);
  }

  return (
    <Section>
      <div className={styles.formats} role="radiogroup" aria-label={t.format}>
        {FORMATS.map((option) => (
          <label key={option}>
            <input
              type="radio"
              name="format"
              value={option}
              checked={option === format}
              onChange={() => setFormat(option)}
            />
            <b>{t.formats[option][0]}</b> <small>{t.formats[option][1]}</small>
          </label>
        ))}
      </div>
      {model && format === 'masked' && (
        <>
          <Note tone="warning">{cannotMask ? t.needsNames : t.caveat}</Note>
          {!cannotMask && <Button onClick={() => openPanel('mask')}>{t.openMask}</Button>}
        </>
      )}
      {written.length > 1 && (
        <Segmented
          label={t.scope}
          value={scope}
          options={[
            { value: 'all', label: t.all(written.length) },
            { value: 'current', label: t.current },
          ]}
          onChange={setScope}
        />
      )}
      <Button variant="primary" disabled={!model || !hasText || cannotMask || isSaving} onClick={save}>
        {t.save}
      </Button>
      {isSaving && <Progress label={t.working} />}
      <small role="status">{isSaving ? t.working : hasText ? t.included : t.nothing}</small>
      {model && format === 'label-studio' && (
        <Note>
          {t.labellingSetup}
          <pre className={styles.code}>{labellingInterface(model.types)}</pre>
        </Note>
      )}
    </Section>
  );
}
