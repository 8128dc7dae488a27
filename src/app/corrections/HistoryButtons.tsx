import { redoDepth, undoDepth } from '@codemirror/commands';
import { Fragment, type ReactNode } from 'react';
import { stepHistory } from '../document/labelling.ts';
import { activeDocument, useDocuments } from '../document/store.ts';
import { Button, Card, Icon, Popover } from '../ui/index.ts';
import styles from './CorrectionBar.module.css';
import { useMessages } from './messages.ts';
import { COMMAND_KEY } from './shortcuts.ts';

const KEYS = {
  step: ['←', '→'],
  type: ['1–9'],
  confirm: ['Enter'],
  remove: ['Delete'],
  end: ['Shift', '←', '→'],
  start: ['Alt', 'Shift', '←', '→'],
  all: ['A'],
  mode: [COMMAND_KEY, 'E'],
  search: [COMMAND_KEY, 'F'],
  undo: [COMMAND_KEY, 'Z'],
  redo: [COMMAND_KEY, 'Shift', 'Z'],
};

/** Undo and redo, once there is something to undo, and the keys of Review. */
export function HistoryButtons(): ReactNode {
  const t = useMessages();
  const { id, state } = useDocuments(activeDocument)!;
  const isReviewing = useDocuments(({ mode }) => mode === 'review');
  const steps = { undo: undoDepth(state), redo: redoDepth(state) };
  return (
    <div className={styles.history}>
      {steps.undo + steps.redo > 0 &&
        (['undo', 'redo'] as const).map((direction) => (
          <Button
            key={direction}
            variant="quiet"
            aria-label={t[direction]}
            title={t[direction]}
            disabled={steps[direction] === 0}
            onClick={() => stepHistory(id, direction)}
          >
            <Icon name={direction} />
          </Button>
        ))}
      {isReviewing && (
        <Popover label={<Icon name="keyboard" />} aria-label={t.shortcuts} title={t.shortcuts} width={340}>
          <Card>
            <p>{t.howTo}</p>
            <dl className={styles.keys}>
              {Object.entries(KEYS).map(([name, keys]) => (
                <Fragment key={name}>
                  <dt>{t.keys[name as keyof typeof KEYS]}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </Fragment>
              ))}
            </dl>
          </Card>
        </Popover>
      )}
    </div>
  );
}
