import type { ReactNode } from 'react';
import { parseTypeMap, type TypeMap } from '../../scoring/type-map.ts';
import { decodeText } from '../../formats/read/decode.ts';
import { reportError } from '../ui/alerts.ts';
import { FileButton, Section, typeName } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './Scoring.module.css';

/** Every type is scored as itself, except one that only spells a type of the model differently, as nr does PER. */
export function suggestMapping(types: readonly string[], modelTypes: readonly string[]): TypeMap {
  const meaning = (type: string) => typeName(type, 'en').toLowerCase();
  const inModel = (type: string) =>
    modelTypes.includes(type) ? type : modelTypes.find((own) => meaning(own) === meaning(type));
  // Among parts of speech, those that are not names are no entity to a model that finds names.
  const isPartsOfSpeech = ['n', 'v'].every((type) => types.includes(type) && !modelTypes.includes(type));
  return new Map(
    types.flatMap((type) =>
      isPartsOfSpeech && !inModel(type) ? [] : [[type, inModel(type) ?? type] as const],
    ),
  );
}

interface Props {
  /** Those in the labels and those that the models give. */
  types: readonly string[];
  modelTypes: readonly string[];
  mapping: TypeMap;
  onChange(mapping: TypeMap): void;
}

export function TypeMapping({ types, modelTypes, mapping, onChange }: Props): ReactNode {
  const t = useMessages();
  const renamed = types.filter((type) => mapping.has(type) && mapping.get(type) !== type);
  const ignored = types.filter((type) => !mapping.has(type));

  function change(type: string, target: string): void {
    const next = new Map(mapping);
    if (target) next.set(type, target);
    else next.delete(type);
    onChange(next);
  }

  async function load(file: File): Promise<void> {
    onChange(parseTypeMap(decodeText(new Uint8Array(await file.arrayBuffer()), file.name), file.name));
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
              onChange={({ target }) => change(type, target.value)}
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
