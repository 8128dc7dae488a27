import type { ReactNode } from 'react';
import { selectIn, useSelection } from '../document/selection.ts';
import { useTagging } from '../document/tagging.ts';
import { Button, formatPercent, Icon, MenuItem, Popover, typeStyle, useTypeName } from '../ui/index.ts';
import {
  applyToAll,
  currentTarget,
  remember,
  resize,
  revertTarget,
  setType,
  type Target,
} from './commands.ts';
import styles from './CorrectionBar.module.css';
import { useMessages } from './messages.ts';
import { offeredTypes } from './types.ts';

const TYPE_BUTTONS = 4;

function Types({ target }: { target: Target }): ReactNode {
  const t = useMessages();
  const nameOf = useTypeName();
  const types = offeredTypes();
  const shown = target.analysis.settings.layer === 'entities' ? types.slice(0, TYPE_BUTTONS) : [];
  const current = target.type && !shown.includes(target.type) ? [target.type] : [];
  return (
    <div className={styles.group} role="group" aria-label={t.type}>
      {[...shown, ...current].map((type) => (
        <button
          key={type}
          className={styles.type}
          style={typeStyle(type)}
          title={types.slice(0, 9).includes(type) ? `${type} (${types.indexOf(type) + 1})` : type}
          aria-pressed={type === target.type}
          onClick={() => setType(target, type)}
        >
          {nameOf(type)}
        </button>
      ))}
      <Popover label={<Icon name="down" />} aria-label={t.otherType} title={t.otherType}>
        <form
          className={styles.newType}
          onSubmit={(event) => {
            event.preventDefault();
            setType(target, String(new FormData(event.currentTarget).get('type')));
            event.currentTarget.closest<HTMLElement>('[popover]')!.hidePopover();
          }}
        >
          <input
            name="type"
            aria-label={t.newType}
            placeholder={t.newType}
            required
            pattern="\S+"
            maxLength={40}
            autoComplete="off"
          />
          <Button type="submit">{t.add}</Button>
        </form>
        {types.slice(shown.length).map((type) => (
          <MenuItem key={type} aria-current={type === target.type} onClick={() => setType(target, type)}>
            <span>{nameOf(type)}</span>
            <small>{type}</small>
          </MenuItem>
        ))}
      </Popover>
    </div>
  );
}

function Ends({ target }: { target: Target }): ReactNode {
  const t = useMessages();
  const arrows = (side: 'start' | 'end'): ReactNode =>
    (['left', 'right'] as const).map((icon, n) => (
      <button
        key={icon}
        className={styles.nudge}
        aria-label={t.move[side][n]}
        title={t.move[side][n]}
        onClick={() => resize(target, side, n === 0 ? -1 : 1)}
      >
        <Icon name={icon} />
      </button>
    ));
  const { entity, correction, type } = target;
  const source = correction ? 'user' : entity?.source;
  return (
    <div className={styles.group}>
      {arrows('start')}
      <span className={styles.name} lang="zh" data-rejected={type === null || undefined}>
        {target.text}
      </span>
      {arrows('end')}
      <small className={styles.status}>
        {source === 'model' ? formatPercent(entity!.confidence) : t.status[source ?? 'plain']}
      </small>
    </div>
  );
}

/** Shows below the text while a span is in focus. */
export function CorrectionBar({ onWhy }: { onWhy(): void }): ReactNode {
  const t = useMessages();
  useSelection();
  useTagging(({ version }) => version);

  const target = currentTarget();
  if (!target) return null;
  const isSettled = target.type !== undefined;
  return (
    <div className={styles.bar} role="group" aria-label={t.bar} data-shortcuts>
      <Ends target={target} />
      <Types target={target} />
      <div className={styles.group}>
        <Button variant="quiet" onClick={onWhy}>
          {t.why}
        </Button>
        {target.type !== null && (
          <Button
            variant="quiet"
            aria-label={t.remove}
            title={`${t.remove} (Delete)`}
            onClick={() => setType(target, null)}
          >
            <Icon name="trash" />
          </Button>
        )}
        {target.correction && (
          <Button variant="quiet" title={t.revertHint} onClick={() => revertTarget(target)}>
            {t.revert}
          </Button>
        )}
        <Button
          variant="quiet"
          title={`${t.keys.all} (A)`}
          disabled={!isSettled}
          onClick={() => applyToAll(target)}
        >
          {t.all}
        </Button>
        <Button variant="quiet" disabled={!isSettled} onClick={() => remember(target)}>
          {t.remember}
        </Button>
        <Button
          variant="quiet"
          aria-label={t.close}
          onClick={() => selectIn(target.analysis.document.id, target.range.start)}
        >
          <Icon name="close" />
        </Button>
      </div>
    </div>
  );
}
