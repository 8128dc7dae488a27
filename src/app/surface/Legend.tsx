import type { ReactNode } from 'react';
import type { Analysis } from '../../document/editing/analysis.ts';
import { setTaggingOptions, useTaggingOptions } from '../document/options.ts';
import { useModels } from '../models/store.ts';
import { Card, formatCount, Icon, Popover, Switch, typeStyle, useTypeName } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './TextBar.module.css';

export function Legend({ analysis }: { analysis: Analysis }): ReactNode {
  const t = useMessages();
  const nameOf = useTypeName();
  const view = useModels((state) => state.view);
  const { tokens, unknownTokens } = analysis.totals;
  const unknownShare = (100 * unknownTokens) / tokens;
  const counts = [...analysis.totals.byType]
    .filter(([, count]) => count > 0)
    .sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
  const words = counts.reduce((sum, [type, count]) => sum + (type === 'w' ? 0 : count), 0);
  return (
    <ul className={styles.legend} aria-label={t.legend} tabIndex={0}>
      {view === 'words'
        ? words > 0 && <li>{t.words(words)}</li>
        : counts.map(([type, count]) => (
            <li key={type} style={typeStyle(type)} title={type} data-legend={type}>
              {nameOf(type)} <b>{formatCount(count)}</b>
            </li>
          ))}
      {view === 'entities' && counts.length === 0 && analysis.isDone && analysis.pieces.length > 0 && (
        <li>{t.none}</li>
      )}
      {unknownTokens > 0 && (
        <li title={t.unknown} data-unknowns>
          {t.unknowns} <b>{formatCount(unknownTokens)}</b>
          {unknownShare >= 0.1 && ` (${unknownShare.toFixed(1)}%)`}
        </li>
      )}
    </ul>
  );
}

/** What is found besides each sentence's own reading. */
export function FindingOptions({ analysis }: { analysis: Analysis }): ReactNode {
  const t = useMessages();
  const find = useTaggingOptions((options) => options.find);
  return (
    <Popover label={<Icon name="sliders" />} aria-label={t.options} title={t.options} width={320}>
      <Card>
        <Switch
          label={t.patterns}
          checked={find !== undefined}
          onChange={(isOn) => setTaggingOptions({ find: isOn ? 'all' : undefined })}
        />
        <small>{t.patternsHint}</small>
        <Switch
          label={t.ownNames}
          checked={analysis.settings.usesOwnNames}
          onChange={(document) => setTaggingOptions({ document })}
        />
        <small>{t.ownNamesHint}</small>
      </Card>
    </Popover>
  );
}
