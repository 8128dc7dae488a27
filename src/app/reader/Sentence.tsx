import { memo, type ReactNode } from 'react';
import type { Correction, Entity, TaggedSentence } from '../../engine/types.ts';
import { codePointLength, codePointSlicer } from '../../text/offsets.ts';
import { overlaps, sameRange, within } from '../document/ranges.ts';
import { useSelection } from '../document/selection.ts';
import type { Range } from '../document/store.ts';
import { useLanguage } from '../i18n/index.ts';
import type { View } from '../models/store.ts';
import { formatPercent, typeName, typeStyle } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './Sentence.module.css';

/** Below this confidence an entity's underline is dashed. */
const SURE = 0.8;

interface SentenceProps {
  text: string;
  start: number;
  result?: TaggedSentence;
  /** The whole document's. */
  corrections: readonly Correction[];
  view: View;
}

/** One sentence with its marks. Its text content is exactly the sentence: labels are drawn by CSS. */
export const Sentence = memo(function Sentence({ text, start, result, corrections, view }: SentenceProps) {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const selection = useSelection((state) => (state.place?.start === start ? state : undefined));
  const slice = codePointSlicer(text);
  const length = codePointLength(text);

  const entities = selection?.preview ?? result?.entities ?? [];
  const entityStarts = new Set(entities.map((entity) => entity.start));
  const rejected = within(corrections, { start, end: start + length }).filter(
    (correction) => correction.type === null && !entities.some((entity) => overlaps(entity, correction)),
  );
  const unknown = (result?.unknown ?? []).map(([start, end]) => ({ start, end }));

  /** The text of `range`, with each of the `spans` inside it drawn by `draw`. */
  function weave<Item extends Range>(
    range: Range,
    spans: readonly Item[],
    draw: (span: Item) => ReactNode,
    between: (range: Range) => ReactNode,
  ): ReactNode[] {
    const nodes: ReactNode[] = [];
    let at = range.start;
    for (const span of spans) {
      if (span.start < at || span.end > range.end) continue;
      if (span.start > at) nodes.push(between({ start: at, end: span.start }));
      nodes.push(draw(span));
      at = span.end;
    }
    if (at < range.end) nodes.push(between({ start: at, end: range.end }));
    return nodes;
  }

  const plain = (range: Range): ReactNode =>
    weave(
      range,
      unknown,
      (span) => (
        <span key={span.start} className={styles.unknown} title={t.unknown} data-unknown>
          {slice(span.start, span.end)}
        </span>
      ),
      (span) => withoutBreaks(slice(span.start, span.end)),
    );

  function labelOf({ type, source, confidence, start, end }: Entity): string | undefined {
    if (view === 'words') return undefined;
    if (view === 'partsOfSpeech') return type === 'w' ? undefined : typeName(type, language);
    const name = language === 'en' ? type : typeName(type, language);
    const note = { model: formatPercent(confidence), dictionary: t.listed, pattern: '', user: '✓' }[source];
    // With its note, a label is wider than two characters.
    const isCramped = end - start === 1 || (end - start === 2 && entityStarts.has(end));
    return isCramped ? name : `${name} ${note}`;
  }

  function draw(span: Entity | Correction): ReactNode {
    const shared = {
      'data-start': start + span.start,
      'data-end': start + span.end,
      'data-focus': sameRange(span, selection?.focus) || undefined,
      children: plain(span),
    };
    if (!('source' in span))
      return <s key={span.start} className={styles.rejected} title={t.rejected} {...shared} />;
    const { type, source, confidence } = span;
    return (
      <mark
        key={span.start}
        className={styles[view]}
        style={typeStyle(type)}
        title={`${typeName(type, language)} · ${source === 'model' || source === 'pattern' ? formatPercent(confidence) : t.source[source]}`}
        data-type={type}
        data-source={source}
        data-label={labelOf(span)}
        data-unsure={confidence < SURE || undefined}
        {...shared}
      />
    );
  }

  const spans = [...entities, ...rejected].sort((a, b) => a.start - b.start);
  return (
    <span
      className={styles.sentence}
      data-sentence={start}
      data-selected={selection ? true : undefined}
      data-preview={selection?.preview ? true : undefined}
    >
      {weave({ start: 0, end: length }, spans, draw, plain)}
    </span>
  );
});

/** Line breaks inside a sentence were joined, so they take no room. Between Latin letters they are a space. */
function withoutBreaks(text: string): ReactNode {
  const parts = text.split(/([\r\n]+)/);
  if (parts.length === 1) return text;
  const isSpace = (n: number): boolean => /\w$/.test(parts[n - 1]!) && /^\w/.test(parts[n + 1]!);
  return parts.map((part, n) =>
    n % 2 === 0 ? (
      part
    ) : (
      <span key={n} className={isSpace(n) ? styles.space : styles.joint}>
        {part}
      </span>
    ),
  );
}
