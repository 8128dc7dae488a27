import { type ReactNode, useState } from 'react';
import type { Entity } from '../../engine/types.ts';
import type { DocumentChange, Report } from '../../train/report.ts';
import { selectIn } from '../document/selection.ts';
import { findDocument, type TextDocument } from '../document/store.ts';
import { titleOf } from '../document/title.ts';
import { notify } from '../ui/alerts.ts';
import {
  Button,
  formatCount,
  formatMegabytes,
  Note,
  Row,
  Section,
  Segmented,
  TypeChip,
  useTypeName,
} from '../ui/index.ts';
import { closePanel } from '../ui/panel.ts';
import { useReportMessages } from './report-messages.ts';
import styles from './report.module.css';
import { textAround } from './sources.ts';

const KINDS = ['gained', 'lost', 'retyped', 'moved'] as const;
const CONTEXT = 14;
const PAGE = 12;
const MISSED_SHOWN = 12;

const percent = (share: number): string => (100 * share).toFixed(1);

interface ReportProps {
  report: Report;
  /** The name of the model that was fine-tuned. */
  base?: string;
  bytes: number;
  documents: readonly TextDocument[];
}

function Figure({ name, value, children }: { name: string; value: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <b data-figure={name}>{value}</b>
      <small>{children}</small>
    </div>
  );
}

/** What the new model learnt, and what it cost. */
export function ReportView({
  report: { dev, labels, otherText, documents: found },
  base,
  bytes,
  documents,
}: ReportProps): ReactNode {
  const t = useReportMessages();
  const nameOf = useTypeName();
  const missed = [
    ...new Set(labels?.missed.map(({ text, type }) => `${text} (${type ? nameOf(type) : t.noName})`)),
  ];
  return (
    <>
      <Section title={t.title}>
        <div className={styles.figures}>
          {dev?.after && (
            <Figure
              name="f1"
              value={[dev.before, dev.after].flatMap((score) => (score ? percent(score.f1) : [])).join(' → ')}
            >
              {t.f1(dev.spans)}
            </Figure>
          )}
          {labels && (
            <Figure name="learnt" value={t.of(labels.learnt, labels.total)}>
              {t.learnt}
            </Figure>
          )}
          {otherText && (
            <Figure name="kept" value={t.of(otherText.kept, otherText.names)}>
              {t.kept}
            </Figure>
          )}
          <Figure name="size" value={formatMegabytes(bytes)}>
            {t.size}
          </Figure>
        </div>
        {otherText && <small>{t.otherText(base!, otherText.sentences, otherText.added)}</small>}
        {dev && !dev.after && <small>{t.noF1(dev.spans)}</small>}
        {dev?.before && dev.after!.f1 < dev.before.f1 && <Note tone="warning">{t.worse}</Note>}
        {missed.length > 0 && (
          <small>
            {t.missed}: {missed.slice(0, MISSED_SHOWN).join(', ')}
            {missed.length > MISSED_SHOWN && ', …'}
          </small>
        )}
      </Section>
      {found && found.characters > 0 && (
        <Section title={t.changes}>
          <small>
            {t.changesHint(base!, found.unchanged)}{' '}
            {found.compared < found.characters && t.partly(found.compared, found.characters)}
          </small>
          {found.changes.length > 0 && <Changes changes={found.changes} documents={documents} />}
        </Section>
      )}
    </>
  );
}

/** Each name's first change comes before any name's second, so that the opening rows show the variety. */
function newNamesFirst(changes: readonly DocumentChange[]): DocumentChange[] {
  const counts = new Map<string, number>();
  const numbered = changes.map((change) => {
    const { text, type } = (change.after ?? change.before)!;
    const number = (counts.get(`${type} ${text}`) ?? 0) + 1;
    counts.set(`${type} ${text}`, number);
    return { change, number };
  });
  return numbered.sort((a, b) => a.number - b.number).map(({ change }) => change);
}

function Changes({
  changes,
  documents,
}: { changes: DocumentChange[] } & Pick<ReportProps, 'documents'>): ReactNode {
  const t = useReportMessages();
  const ofKind = (kind: DocumentChange['kind']) => changes.filter((change) => change.kind === kind);
  const [{ kind, shown }, setView] = useState({
    kind: KINDS.find((each) => ofKind(each).length > 0)!,
    shown: PAGE,
  });
  const listed = newNamesFirst(ofKind(kind));
  return (
    <>
      <Row>
        <Segmented
          label={t.kind}
          value={kind}
          options={KINDS.map((value) => ({
            value,
            label: `${t.kinds[value]} ${formatCount(ofKind(value).length)}`,
          }))}
          onChange={(chosen) => setView({ kind: chosen, shown: PAGE })}
        />
      </Row>
      <div className={styles.changes}>
        {listed.slice(0, shown).map((change, index) => (
          <ChangeRow key={`${kind} ${index}`} change={change} document={documents[change.document]!} />
        ))}
      </div>
      {listed.length > shown && (
        <Row>
          <Button variant="quiet" onClick={() => setView({ kind, shown: shown + 4 * PAGE })}>
            {t.more(listed.length - shown)}
          </Button>
        </Row>
      )}
    </>
  );
}

function showInText({ id }: TextDocument, name: Entity): void {
  const now = findDocument(id);
  if (!now || textAround(now, name.start, name.end) !== name.text)
    return notify(useReportMessages.current().gone);
  closePanel();
  // The text can scroll only once the panel has made way for it.
  requestAnimationFrame(() => selectIn(id, name));
}

function ChangeRow({
  change: { kind, before, after },
  document,
}: {
  change: DocumentChange;
  document: TextDocument;
}): ReactNode {
  const name = (after ?? before)!;
  return (
    <button
      type="button"
      data-change={kind}
      title={titleOf(document)}
      onClick={() => showInText(document, name)}
    >
      <span className={styles.context} lang="zh">
        {textAround(document, name.start - CONTEXT, name.start).replace(/^[^]*[\n。！？]/, '')}
        <b>{name.text}</b>
        {textAround(document, name.end, name.end + CONTEXT).replace(/\n[^]*|(?<=[。！？])[^]*/, '')}
      </span>
      {before && after && (
        <>
          {kind === 'moved' && <s lang="zh">{before.text}</s>}
          {before.type !== after.type && <TypeChip type={before.type} />}→
        </>
      )}
      <TypeChip type={name.type} />
    </button>
  );
}
