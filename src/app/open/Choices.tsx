import { type ReactNode, useState } from 'react';
import type { Columns } from '../../formats/problems.ts';
import type { ReadOptions } from '../../formats/read/index.ts';
import { Button } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './OpenPanel.module.css';
import type { Choice } from './store.ts';

interface Props {
  /** How the file is read now. */
  current?: ReadOptions;
  onChoose(options: ReadOptions): void;
}

export function ChoiceList({ choices, current, onChoose }: Props & { choices: Choice[] }): ReactNode {
  const isChosen = ({ options }: Choice) =>
    Object.entries(options).every(
      ([key, value]) => value === undefined || current?.[key as keyof ReadOptions] === value,
    );
  return choices.map((choice) => (
    <button
      key={choice.label}
      type="button"
      className={styles.choice}
      aria-pressed={current && isChosen(choice)}
      onClick={() => onChoose(choice.options)}
    >
      <b>{choice.label}</b> <span lang="zh">{choice.preview}</span>
    </button>
  ));
}

const HEADER_ROWS = 12;

/** `row` is the header's, or 0. */
export function HeaderChoice({ row, onChoose }: Props & { row: number }): ReactNode {
  const t = useMessages();
  return (
    <label className={styles.header}>
      {t.header}
      <select value={row} onChange={({ target }) => onChoose({ header: Number(target.value) })}>
        {Array.from({ length: Math.max(HEADER_ROWS, row) + 1 }, (_, other) => (
          <option key={other} value={other}>
            {other === 0 ? t.noHeader : t.row(other)}
          </option>
        ))}
      </select>
    </label>
  );
}

/** `chosen` are the columns' numbers, from 1. */
export function ColumnChoice({
  table: { headings, examples },
  chosen,
  onChoose,
}: Props & { table: Columns; chosen: string[] }): ReactNode {
  const t = useMessages();
  const [columns, setColumns] = useState(chosen);
  const filled = [...headings.keys()].filter((i) => headings[i] || examples[i]);
  const numbers = filled.map((i) => `${i + 1}`);
  const toggle = (column: string) =>
    setColumns(numbers.filter((other) => columns.includes(other) !== (other === column)));
  return (
    <fieldset className={styles.columns}>
      <legend>{t.columns}</legend>
      {filled.map((i) => (
        <label key={i} className={styles.choice}>
          <input type="checkbox" checked={columns.includes(`${i + 1}`)} onChange={() => toggle(`${i + 1}`)} />
          <b>{i + 1}</b> <span lang="zh">{headings[i]}</span>{' '}
          {examples[i] !== headings[i] && <small lang="zh">{examples[i]}</small>}
        </label>
      ))}
      <small>{t.columnsHint}</small>
      <Button
        variant="primary"
        disabled={columns.length === 0 || `${columns}` === `${chosen}`}
        onClick={() => onChoose({ columns })}
      >
        {t.readColumns(columns.length)}
      </Button>
    </fieldset>
  );
}
