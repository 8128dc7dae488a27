import type { ReactNode } from 'react';
import { DEFAULT_ARCHITECTURE, type NumericOption, RANGES, SCHEMES } from '../../train/settings.ts';
import { Button, FileButton, Switch } from '../ui/index.ts';
import { kindOf, useForm } from './form.ts';
import { useMessages } from './messages.ts';
import styles from './train.module.css';

const LEARNING = ['epochs', 'batchSize', 'rate', 'dropout', 'clip', 'seed'] as const;
const SIZES = ['embedding', 'units', 'layers', 'vocabulary'] as const;
const ENCODINGS = ['utf-8', 'gb18030', 'big5', 'utf-16le', 'utf-16be'];

export function FileChip({ file, onRemove }: { file: File; onRemove(): void }): ReactNode {
  const t = useMessages();
  return (
    <Button className={styles.file} aria-label={t.remove(file.name)} onClick={onRemove}>
      <span>{file.name}</span> ×
    </Button>
  );
}

function OneFile({ field, hint }: { field: 'dev' | 'embeddings'; hint: string }): ReactNode {
  const t = useMessages();
  const file = useForm((form) => form[field]);
  return (
    <div className={styles.wide} role="group" aria-label={t.options[field]}>
      <span>{t.options[field]}</span>
      {file ? (
        <FileChip file={file} onRemove={() => useForm.setState({ [field]: undefined })} />
      ) : (
        <FileButton onFiles={([picked]) => useForm.setState({ [field]: picked })}>{t.choose}</FileButton>
      )}
      <small>{hint}</small>
    </div>
  );
}

export function Options({ defaultName }: { defaultName: string }): ReactNode {
  const t = useMessages();
  const form = useForm();
  const { from, name, scheme, encoding } = form;
  const numbers = form.numbers[kindOf(form)];
  const number = (option: NumericOption, placeholder: string | number) => (
    <label key={option}>
      {t.options[option]}
      <input
        type="number"
        min={RANGES[option].min}
        max={RANGES[option].max}
        step={RANGES[option].whole ? 1 : 'any'}
        placeholder={String(placeholder)}
        value={numbers[option] ?? ''}
        onChange={({ target }) =>
          useForm.setState({
            numbers: { ...form.numbers, [kindOf(form)]: { ...numbers, [option]: target.value } },
          })
        }
        // The browser can point at a bad value only while it shows.
        onInvalid={({ currentTarget }) => (currentTarget.closest('details')!.open = true)}
      />
    </label>
  );
  const choice = (field: 'scheme' | 'encoding', value: string, values: readonly string[]) => (
    <label>
      {t.options[field]}
      <select value={value} onChange={({ target }) => useForm.setState({ [field]: target.value })}>
        {values.map((each) => (
          <option key={each} value={each}>
            {each.toUpperCase()}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <details>
      <summary>{t.settings}</summary>
      <div className={styles.options}>
        {LEARNING.map((option) => number(option, t.automatic))}
        {from === 'scratch' && SIZES.map((option) => number(option, DEFAULT_ARCHITECTURE[option]))}
        {from === 'scratch' && choice('scheme', scheme ?? DEFAULT_ARCHITECTURE.scheme, SCHEMES)}
        {choice('encoding', encoding, ENCODINGS)}
        <label>
          {t.options.name}
          <input
            value={name}
            maxLength={60}
            placeholder={defaultName}
            onChange={({ target }) => useForm.setState({ name: target.value })}
          />
        </label>
        <OneFile field="dev" hint={t.devHint} />
        {from === 'scratch' && <OneFile field="embeddings" hint={t.embeddingsHint} />}
        <div className={styles.wide}>
          {from !== 'scratch' && (
            <Switch
              label={t.onlyMyTypes}
              checked={form.onlyMyTypes}
              onChange={(onlyMyTypes) => useForm.setState({ onlyMyTypes })}
            />
          )}
          <Switch
            label={t.float32}
            checked={form.float32}
            onChange={(float32) => useForm.setState({ float32 })}
          />
        </div>
      </div>
    </details>
  );
}
