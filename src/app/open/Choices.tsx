import { type ReactNode, useState } from 'react';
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

/** `chosen` are the columns' numbers, from 1. */
export function ColumnChoice({
  headings,
  chosen,
  onChoose,
}: Props & { headings: string[]; chosen: string[] }): ReactNode {
  const t = useMessages();
  const [columns, setColumns] = useState(chosen);
  const numbers = headings.map((_, i) => `${i + 1}`);
  const toggle = (column: string) =>
    setColumns(numbers.filter((other) => columns.includes(other) !== (other === column)));
  return (
    <fieldset className={styles.columns}>
      <legend>{t.columns}</legend>
      {numbers.map((column, i) => (
        <label key={column} className={styles.choice}>
          <input type="checkbox" checked={columns.includes(column)} onChange={() => toggle(column)} />
          <b>{column}</b> <span lang="zh">{headings[i]}</span>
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
