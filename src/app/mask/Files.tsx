import { type ReactNode, useEffect, useState } from 'react';
import { useLanguage } from '../i18n/index.ts';
import { ChoiceList } from '../open/Choices.tsx';
import { encodingsOf } from '../open/opening.ts';
import type { Choice } from '../open/store.ts';
import { wordProblem } from '../problems/index.ts';
import { reportError } from '../ui/alerts.ts';
import { Note, Section } from '../ui/index.ts';
import styles from './mask.module.css';
import type { Overview } from './mask.worker.ts';
import { useMessages } from './messages.ts';
import { setEncoding, useMask } from './store.ts';

/** The copies by the names that they will have, and the files that get none. */
export function Files({ overview: { files, failures } }: { overview: Overview }): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const { shown, survivors } = useMask();
  const undecoded = failures.flatMap(({ code, place }) => (code === 'formats.notUtf8' ? place!.file! : []));
  return (
    <Section title={t.copies}>
      {[...survivors, ...failures].map((failure, index) => (
        <Note key={index} tone="error">
          {wordProblem(failure, language)}
        </Note>
      ))}
      {undecoded.length > 0 && <Encodings names={undecoded} />}
      <ul className={styles.files}>
        {files.map(({ name, path, notices }, file) => (
          <li key={path}>
            <button
              type="button"
              title={name}
              aria-current={file === shown.file}
              onClick={() => useMask.setState({ shown: { file, line: 0 } })}
            >
              <span>{path}</span>
              {notices.length > 0 && <i role="img" aria-label={t.hasNotice} title={t.hasNotice} />}
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** The files of one folder seldom differ in this, so the first stands for all. */
function Encodings({ names }: { names: string[] }): ReactNode {
  const t = useMessages();
  const [choices, setChoices] = useState<Choice[]>([]);
  const first = useMask((state) => state.originals.find(({ name }) => name === names[0]));
  useEffect(() => {
    if (first && 'bytes' in first)
      encodingsOf(new File([first.bytes as BlobPart], first.name)).then(setChoices, reportError);
  }, [first]);
  return (
    <div className={styles.encodings}>
      <small>{t.encoding(names.length)}</small>
      <ChoiceList choices={choices} onChoose={({ encoding }) => setEncoding(names, encoding)} />
    </div>
  );
}
