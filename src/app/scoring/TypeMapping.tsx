import type { ReactNode } from 'react';
import { parseTypeMap, type TypeMap } from '../../scoring/type-map.ts';
import { openListFile } from '../open/index.ts';
import { reportError } from '../ui/alerts.ts';
import { FileButton, Section } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './Scoring.module.css';

interface Props {
  /** Those in the labels and those that the models give. */
  types: readonly string[];
  modelTypes: readonly string[];
  mapping: TypeMap;
  /** An empty target means no entity. A whole map leaves no other type an entity. */
  onChoose(choices: TypeMap, isWholeMap: boolean): void;
}

export function TypeMapping({ types, modelTypes, mapping, onChoose }: Props): ReactNode {
  const t = useMessages();
  const renamed = types.filter((type) => mapping.has(type) && mapping.get(type) !== type);
  const ignored = types.filter((type) => !mapping.has(type));

  async function load(file: File): Promise<void> {
    await openListFile(file, (json) => onChoose(parseTypeMap(json, file.name), true));
  }

  return (
    <details className={styles.mapping}>
      <summary>{t.mapping(renamed.length, ignored.length)}</summary>
      <Section>
        {types.map((type) => (
          <label key={type}>
            <span>{type}</span>
            <select
              aria-label={t.scoredAs(type)}
              value={mapping.get(type) ?? ''}
              onChange={({ target }) => onChoose(new Map([[type, target.value]]), false)}
            >
              {[...new Set([mapping.get(type) ?? type, type, ...modelTypes])].sort().map((option) => (
                <option key={option}>{option}</option>
              ))}
              <option value="">{t.noEntity}</option>
            </select>
          </label>
        ))}
        <FileButton accept=".json" onFiles={([file]) => load(file!).catch(reportError)}>
          {t.loadMapping}
        </FileButton>
      </Section>
    </details>
  );
}
