import type { ReactNode } from 'react';
import { OPTIONAL_TYPES } from '../../mask/types.ts';
import { Section, Switch, TypeChip, useTypeName } from '../ui/index.ts';
import styles from './mask.module.css';
import type { Overview } from './mask.worker.ts';
import { useMessages } from './messages.ts';
import { chooseTypes, readAgain, useMask } from './store.ts';

export function Settings({ overview }: { overview: Overview }): ReactNode {
  const t = useMessages();
  const nameOf = useTypeName();
  const { columns, keepUnchecked, ...state } = useMask();
  const types = state.types ?? overview.types.filter((type) => !OPTIONAL_TYPES.includes(type));
  const counts = new Map<string, number>();
  for (const { type, count } of overview.masked) counts.set(type, (counts.get(type) ?? 0) + count);

  function treat(column: string, treatment: string): void {
    const others = columns.filter((choice) => choice.column !== column);
    void readAgain({ columns: treatment ? [...others, { column, treatment }] : others });
  }

  return (
    <>
      <Section title={t.types}>
        <div className={styles.types}>
          {overview.types.map((type) => (
            <label key={type}>
              <input
                type="checkbox"
                value={type}
                checked={types.includes(type)}
                onChange={({ target }) =>
                  chooseTypes(target.checked ? [...types, type] : types.filter((other) => other !== type))
                }
              />
              <TypeChip type={type} />
              <small>{counts.get(type)}</small>
            </label>
          ))}
        </div>
        <Switch
          label={t.keepUnchecked}
          checked={keepUnchecked}
          onChange={(keepUnchecked) => readAgain({ keepUnchecked })}
        />
      </Section>
      {overview.columns.length > 0 && (
        <details className={styles.columnChoices}>
          <summary>{t.columns}</summary>
          {overview.columns.map((column) => (
            <label key={column}>
              <span>{column}</span>
              <select
                value={columns.find((choice) => choice.column === column)?.treatment ?? ''}
                onChange={({ target }) => treat(column, target.value)}
              >
                <option value="">{t.automatic}</option>
                <option value="keep">{t.keep}</option>
                {overview.types.map((type) => (
                  <option key={type} value={type}>
                    {t.whole(nameOf(type))}
                  </option>
                ))}
              </select>
            </label>
          ))}
        </details>
      )}
    </>
  );
}
