import { type ReactNode, useState } from 'react';
import type { LabelledText } from '../../import/trials.ts';
import { passagesOf } from '../../document/editing/passages.ts';
import { MAX_RANKED_SENTENCES, shortlist, type Trial } from '../../import/trials.ts';
import { SETTINGS, type SettingName } from '../../import/settings.ts';
import { activeDocument, type TextDocument, useDocuments } from '../document/store.ts';
import { wordProblem } from '../problems/index.ts';
import { Button, FileButton, Note, Progress, Row, Section, Table } from '../ui/index.ts';
import styles from './import.module.css';
import { useMessages } from './messages.ts';
import { rank, setSettings, useImport } from './store.ts';

function firstLines(document: TextDocument): LabelledText[] {
  const lines: LabelledText[] = [];
  for (const { text, labels } of passagesOf(document))
    if (lines.push({ text, spans: labels as LabelledText['spans'] }) === MAX_RANKED_SENTENCES) break;
  return lines;
}

/** Tries the uncertain settings on labelled sentences, and offers the best. */
export function Ranking(): ReactNode {
  const t = useMessages();
  const { ranking, pending, progress } = useImport();
  const document = useDocuments(activeDocument)!;
  const [pasted, setPasted] = useState('');
  const describe = ({ changes }: Trial): string =>
    Object.entries(changes)
      .map(([setting, value]) => `${t.say(SETTINGS[setting as SettingName].label)}: ${value}`)
      .join('\n') || t.unchanged;
  return (
    <Section title={t.rank}>
      <small>{t.rankHint}</small>
      <textarea
        rows={3}
        lang="zh"
        aria-label={t.labelled}
        placeholder="李明/PER 住在/O 北京/LOC"
        value={pasted}
        onChange={({ target }) => setPasted(target.value)}
      />
      <Row>
        <Button disabled={pending > 0 || !pasted.trim()} onClick={() => rank(new File([pasted], t.labelled))}>
          {t.rankPasted}
        </Button>
        <FileButton disabled={pending > 0} onFiles={([file]) => rank(file!)}>
          {t.rankFile}
        </FileButton>
        {document.hasGold && (
          <Button disabled={pending > 0} onClick={() => rank(firstLines(document))}>
            {t.rankOpen}
          </Button>
        )}
      </Row>
      {progress && !progress.file && <Progress label={t.rank} value={progress.loaded / progress.total} />}
      {ranking?.error && <Note tone="error">{wordProblem(ranking.error)}</Note>}
      {ranking?.trials && (
        <Table>
          <thead>
            <tr>
              <th>{t.changes}</th>
              <th>F1</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {shortlist(ranking.trials).map((trial, n) => (
              <tr key={n}>
                <td className={styles.changes}>{describe(trial)}</td>
                <td>{(100 * trial.f1).toFixed(1)}</td>
                <td>
                  <Button onClick={() => setSettings({ ...ranking.base, ...trial.changes })}>
                    {t.apply}
                  </Button>
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
