import { useState, type ReactNode } from 'react';
import { usePlaygroundWording } from './messages.ts';
import styles from './Playground.module.css';
import type { Toy } from './toys.ts';

const LIMIT = 1000;

/** Every score of a toy, as two tables of number fields. */
export function ScoreEditor({ toy, onChange }: { toy: Toy; onChange(toy: Toy): void }): ReactNode {
  const words = usePlaygroundWording();
  const { tokens, tags, emissions, transitions, start, end } = toy;
  const field = (label: string, value: number, change: (score: number) => Partial<Toy>) => (
    <ScoreField
      key={label}
      label={label}
      value={value}
      onChange={(score) => onChange({ ...toy, ...change(score) })}
    />
  );
  const withCell = (table: number[][], row: number, column: number, score: number) =>
    table.with(row, table[row]!.with(column, score));
  return (
    <>
      <Scores caption={words.emissions} columns={tokens} rows={tags}>
        {(tag) =>
          tokens.map((token, t) =>
            field(words.emissionOf(token, tags[tag]!), emissions[t]![tag]!, (score) => ({
              emissions: withCell(emissions, t, tag, score),
            })),
          )
        }
      </Scores>
      <Scores caption={words.transitions} columns={[...tags, 'END']} rows={['START', ...tags]}>
        {(row) => {
          if (row === 0)
            return tags.map((tag, to) =>
              field(`START → ${tag}`, start[to]!, (score) => ({ start: start.with(to, score) })),
            );
          const from = row - 1;
          return [
            ...tags.map((tag, to) =>
              field(`${tags[from]} → ${tag}`, transitions[from]![to]!, (score) => ({
                transitions: withCell(transitions, from, to, score),
              })),
            ),
            field(`${tags[from]} → END`, end[from]!, (score) => ({ end: end.with(from, score) })),
          ];
        }}
      </Scores>
    </>
  );
}

interface ScoresProps {
  caption: string;
  columns: string[];
  rows: string[];
  children(row: number): ReactNode;
}

function Scores({ caption, columns, rows, children }: ScoresProps): ReactNode {
  const words = usePlaygroundWording();
  return (
    <div className={styles.scores}>
      <table>
        <caption>{caption}</caption>
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((name, row) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {children(row)}
            </tr>
          ))}
        </tbody>
      </table>
      <p role="alert">{words.badScore(LIMIT)}</p>
    </div>
  );
}

/** Keeps what is typed, such as a lone minus sign, and passes on only the numbers. */
function ScoreField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange(score: number): void;
}): ReactNode {
  const [invalid, setInvalid] = useState(false);
  return (
    <td>
      <input
        type="number"
        step={0.1}
        aria-label={label}
        aria-invalid={invalid}
        defaultValue={value}
        onChange={({ target: { valueAsNumber: score } }) => {
          const valid = Math.abs(score) <= LIMIT;
          setInvalid(!valid);
          if (valid) onChange(score);
        }}
      />
    </td>
  );
}
