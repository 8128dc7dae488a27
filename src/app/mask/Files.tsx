import type { ReactNode } from 'react';
import { useLanguage } from '../i18n/index.ts';
import { wordProblem } from '../problems/index.ts';
import { Note, Section } from '../ui/index.ts';
import styles from './mask.module.css';
import type { Overview } from './mask.worker.ts';
import { useMessages } from './messages.ts';
import { setEncoding, useMask } from './store.ts';

const ENCODINGS = ['GB18030', 'Big5', 'UTF-16LE', 'UTF-16BE'];
const ENCODING_FAULT = /^formats\.(notUtf8|badBytes|cutCharacter)$/;

/** The copies by the names that they will have, and the files that get none. */
export function Files({ overview: { files, failures } }: { overview: Overview }): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const { shown, survivors } = useMask();
  return (
    <Section title={t.copies}>
      {[...survivors, ...failures].map((failure, index) => (
        <Note key={index} tone="error">
          {wordProblem(failure, language)}{' '}
          {ENCODING_FAULT.test(failure.code) && (
            <select
              aria-label={t.encoding}
              value=""
              onChange={({ target }) => setEncoding(failure.place!.file!, target.value)}
            >
              <option value="">{t.encoding}</option>
              {ENCODINGS.map((encoding) => (
                <option key={encoding}>{encoding}</option>
              ))}
            </select>
          )}
        </Note>
      ))}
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
