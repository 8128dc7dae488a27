import type { ReactNode } from 'react';
import type { FileReport, Report } from '../../import/report.ts';
import { wordProblem } from '../problems/index.ts';
import { Button, Icon, Section, Table } from '../ui/index.ts';
import styles from './import.module.css';
import { useMessages } from './messages.ts';
import { removeFile } from './store.ts';

/** A dropped repository may hold thousands of files, and a BERT hundreds of tensors. */
const SHOWN_ROWS = 300;

function FileList({ files }: { files: FileReport[] }): ReactNode {
  const t = useMessages();
  return (
    <ul className={styles.files}>
      {files.slice(0, SHOWN_ROWS).map(({ name, format, failure }) => (
        <li key={name}>
          <span>
            {name} <small data-failed={Boolean(failure)}>{failure ? wordProblem(failure) : format}</small>
          </span>
          <Button
            variant="quiet"
            aria-label={t.remove(name)}
            title={t.remove(name)}
            onClick={() => removeFile(name)}
          >
            <Icon name="close" />
          </Button>
        </li>
      ))}
    </ul>
  );
}

/** What was read: the files, the layers and every tensor. */
export function Contents({ report: { files, layers, tensors } }: { report: Report }): ReactNode {
  const t = useMessages();
  const matters = ({ used, failure }: FileReport): boolean => used || failure !== undefined;
  const ignored = files.filter((file) => !matters(file));
  return (
    <>
      <Section title={t.files}>
        <FileList files={files.filter(matters)} />
        {ignored.length > 0 && (
          <details className={styles.more} open={ignored.length === files.length}>
            <summary>{t.ignored(ignored.length)}</summary>
            <FileList files={ignored} />
          </details>
        )}
      </Section>
      {tensors.length > 0 && (
        <Section title={t.layers}>
          {layers.length > 0 && <p className={styles.layers}>{layers.map(t.say).join(' · ')}</p>}
          <details className={styles.more} open={layers.length === 0}>
            <summary>{t.tensors(tensors.length)}</summary>
            <Table>
              <tbody>
                {tensors.slice(0, SHOWN_ROWS).map(({ name, shape, use }, n) => (
                  <tr key={n}>
                    <td>
                      <code>{name}</code>
                    </td>
                    <td>{shape.join('×')}</td>
                    {layers.length > 0 && <td>{t.uses[use]}</td>}
                  </tr>
                ))}
              </tbody>
            </Table>
          </details>
        </Section>
      )}
    </>
  );
}
