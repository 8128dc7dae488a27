import { type ReactNode, useMemo, useState } from 'react';
import { type Mistake, MISTAKE_KINDS, type MistakeKind } from '../../scoring/mistakes.ts';
import { UNTYPED } from '../../crf/scheme.ts';
import { codePointSlicer } from '../../text/offsets.ts';
import type { Span } from '../../crf/spans.ts';
import type { Range } from '../../text/ranges.ts';
import { Button, formatCount, Row, Section, TypeChip } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import type { MistakeRow } from './report.ts';
import styles from './Scoring.module.css';

const PAGE = 50;
const CONTEXT = 8;

/** Which of two models err in a row. */
const WHO = {
  either: () => true,
  first: ([, second]: MistakeRow) => !second,
  second: ([first]: MistakeRow) => !first,
  both: ([first, second]: MistakeRow) => Boolean(first && second),
};

type Slicer = (start: number, end: number) => string;

function Spans({ spans, slice }: { spans: Span[]; slice: Slicer }): ReactNode {
  if (spans.length === 0) return '—';
  return spans.map(({ start, end, type }) => (
    <span key={`${start} ${end} ${type}`} className={styles.span}>
      <span lang="zh">{slice(start, end)}</span> {type !== UNTYPED && <TypeChip type={type} />}
    </span>
  ));
}

interface RowProps {
  row: MistakeRow;
  slice: Slicer;
  isComparing: boolean;
  isCurrent: boolean;
  onOpen(range: Range): void;
}

function MistakeButton({ row, slice, isComparing, isCurrent, onOpen }: RowProps): ReactNode {
  const t = useMessages();
  const mistakes = row.filter((mistake) => mistake !== undefined);
  const start = Math.min(...mistakes.map(({ start }) => start));
  const end = Math.max(...mistakes.map(({ end }) => end));
  const gold = [...new Map(mistakes.flatMap(({ gold }) => gold).map((span) => [span.start, span])).values()];

  const answer = (label: string, mistake: Mistake | undefined) => (
    <span className={styles.side}>
      <small>{label}</small>
      <span>{mistake && <Spans spans={mistake.predicted} slice={slice} />}</span>
      <small data-kind={mistake?.kind ?? 'right'}>{mistake ? t.kinds[mistake.kind] : t.right}</small>
    </span>
  );
  return (
    <button
      type="button"
      className={styles.mistake}
      aria-current={isCurrent}
      onClick={() => onOpen({ start, end })}
    >
      <span className={styles.context} lang="zh">
        {slice(Math.max(0, start - CONTEXT), start)
          .split('\n')
          .at(-1)}
        <b>{slice(start, end)}</b>
        {slice(end, end + CONTEXT).split('\n')[0]}
      </span>
      <span className={styles.side}>
        <small>{t.gold}</small>
        <span>
          <Spans spans={gold} slice={slice} />
        </span>
      </span>
      {answer(isComparing ? 'A' : t.model, row[0])}
      {isComparing && answer('B', row[1])}
    </button>
  );
}

interface Props {
  text: string;
  rows: MistakeRow[];
  isComparing: boolean;
  onOpen(range: Range): void;
}

export function MistakeList({ text, rows, isComparing, onOpen }: Props): ReactNode {
  const t = useMessages();
  const slice = useMemo(() => codePointSlicer(text), [text]);
  const [kind, setKind] = useState<MistakeKind | ''>('');
  const [who, setWho] = useState<keyof typeof WHO>('either');
  const [length, setLength] = useState(PAGE);
  const [current, setCurrent] = useState<MistakeRow>();

  const ofModels = isComparing ? rows.filter(WHO[who]) : rows;
  const ofKind = (wanted: typeof kind) =>
    ofModels.filter((row) => !wanted || row.some((mistake) => mistake?.kind === wanted));
  const shown = ofKind(kind);
  if (rows.length === 0) return <p>{t.flawless}</p>;

  return (
    <Section title={t.mistakes}>
      <small>{t.openHint}</small>
      <Row>
        <select
          aria-label={t.kind}
          value={kind}
          onChange={({ target }) => setKind(target.value as typeof kind)}
        >
          {(['', ...MISTAKE_KINDS] as const).map((option) => (
            <option key={option} value={option}>
              {option ? t.kinds[option] : t.anyKind} · {formatCount(ofKind(option).length)}
            </option>
          ))}
        </select>
        {isComparing && (
          <select
            aria-label={t.whose}
            value={who}
            onChange={({ target }) => setWho(target.value as typeof who)}
          >
            {(Object.keys(WHO) as (typeof who)[]).map((option) => (
              <option key={option} value={option}>
                {t.who[option]} · {formatCount(rows.filter(WHO[option]).length)}
              </option>
            ))}
          </select>
        )}
      </Row>
      <ul className={styles.list} aria-label={t.mistakes}>
        {shown.slice(0, length).map((row, index) => (
          <li key={index}>
            <MistakeButton
              {...{ row, slice, isComparing }}
              isCurrent={row === current}
              onOpen={(range) => (setCurrent(row), onOpen(range))}
            />
          </li>
        ))}
      </ul>
      {shown.length > length && (
        <Button onClick={() => setLength(length + PAGE)}>{t.more(shown.length - length)}</Button>
      )}
    </Section>
  );
}
