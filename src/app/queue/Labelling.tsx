import { type ReactNode, useEffect, useRef, useState } from 'react';
import { selectIn } from '../document/selection.ts';
import { findDocument, useDocuments } from '../document/store.ts';
import { titleOf } from '../document/title.ts';
import { useEngine } from '../engine/store.ts';
import { wordProblem } from '../problems/index.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, Note, Progress, Row, typeStyle, useTypeName } from '../ui/index.ts';
import { closePanel } from '../ui/panel.ts';
import { moveCursor, placeCursor, selectionIn } from './cursor.ts';
import { useMessages } from './messages.ts';
import { addType, changePlan, offeredTypes, usePlan } from './plan.ts';
import styles from './queue.module.css';
import { retrain } from './retrain.ts';
import { Sentence } from './Sentence.tsx';
import { Standing } from './Standing.tsx';
import { answer, type Card, checkAgain, mark, rank, undo, useQueue } from './store.ts';

const ANSWER_KEYS = { accept: 'A', nothing: 'X', skip: 'S' } as const;
const ANSWERS = ['accept', 'nothing', 'skip'] as const;
const ARROWS: Record<string, 1 | -1> = { arrowleft: -1, arrowright: 1 };

/** Makes `type` the one that a drag gives, and gives it to whatever is selected. */
function chooseType(type: string): void {
  const { card } = useQueue.getState();
  const selection = card && selectionIn(card);
  useQueue.setState({ type });
  if (!selection) return;
  mark(selection, type);
  placeCursor({ anchor: selection.end - 1, head: selection.end - 1 });
}

/** What a key does, if anything. A button that has the focus keeps Enter and Space. */
function commandFor(event: KeyboardEvent, makeType: () => void): (() => unknown) | undefined {
  const [key, target] = [event.key.toLowerCase(), event.target as Element];
  if (event.altKey || event.isComposing || target.matches('input, textarea, select')) return undefined;
  if (key === 'z' && !event.shiftKey) return undo;
  if (event.ctrlKey || event.metaKey) return undefined;
  if (key === 'r') return retrain;
  if (key === 't') return makeType;
  const alias = target.matches('button') ? undefined : { enter: 'a', ' ': 's' }[key];
  const kind = ANSWERS.find((each) => ANSWER_KEYS[each].toLowerCase() === (alias ?? key));
  // A key that is held down must not check sentences that nobody has read.
  if (kind) return () => event.repeat || answer(kind);
  const type = offeredTypes()[Number(key) - 1];
  if (type) return () => chooseType(type);

  const { card } = useQueue.getState();
  const [step, selection] = [ARROWS[key], card && selectionIn(card)];
  if (card && step) return () => moveCursor(card, step, event.shiftKey);
  if (selection && (key === 'delete' || key === 'backspace')) return () => mark(selection, null);
  return selection && key === 'escape' ? () => placeCursor(undefined) : undefined;
}

function showInText({ documentId, start }: Card): void {
  closePanel();
  requestAnimationFrame(() => selectIn(documentId, start));
}

function NewType({ onDone }: { onDone(): void }): ReactNode {
  const t = useMessages();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        chooseType(addType(String(new FormData(event.currentTarget).get('type')).trim()));
        onDone();
      }}
    >
      <input
        name="type"
        aria-label={t.newType}
        placeholder={t.newType}
        title={t.noSpaces}
        required
        pattern="\s*\S+\s*"
        maxLength={40}
        autoComplete="off"
        autoFocus
        onBlur={onDone}
        onKeyDown={({ key }) => key === 'Escape' && onDone()}
      />
    </form>
  );
}

/** A checked sentence teaches that it holds no other name, of a type that came later too. */
function LateType(): ReactNode {
  const t = useMessages();
  const type = usePlan((plan) => plan.lateType);
  if (!type) return null;
  const dismiss = (): void => changePlan({ lateType: undefined });
  return (
    <Note tone="warning">
      <Row>
        {t.checkedWithout(type)}
        <Button onClick={() => checkAgain(type).then(dismiss, reportError)}>{t.checkAgain}</Button>
        <Button onClick={dismiss}>{t.holdNone}</Button>
      </Row>
    </Note>
  );
}

/** One sentence at a time, with a key for each answer. */
export function Labelling(): ReactNode {
  const t = useMessages();
  const nameOf = useTypeName();
  const { card, type: chosen, isRanking, offers, answers, error } = useQueue();
  const [isMakingType, setMakingType] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  const focus = (): void => frame.current?.focus({ preventScroll: true });
  usePlan();
  useDocuments((state) => state.documents);
  useEngine((state) => state.model);
  const types = offeredTypes();
  const type = chosen ?? types[0];
  const document = card && findDocument(card.documentId);

  useEffect(() => {
    function handleKey(event: KeyboardEvent): void {
      const command = commandFor(event, () => setMakingType(true));
      if (!command) return;
      event.preventDefault();
      Promise.resolve(command()).catch(reportError);
    }
    // Before the text's own shortcuts, which leave alone a key that is taken.
    addEventListener('keydown', handleKey, true);
    // The documents and the model may have changed while the panel was closed.
    void rank();
    return () => removeEventListener('keydown', handleKey, true);
  }, []);
  useEffect(() => void (!isMakingType && focus()), [isMakingType]);

  return (
    // After a click, the keys act on the sentence again and not on the button.
    <div
      ref={frame}
      className={styles.labelling}
      tabIndex={-1}
      onClick={({ detail }) => detail > 0 && !isMakingType && focus()}
    >
      <div className={styles.types} role="group" aria-label={t.types}>
        {types.map((each, index) => (
          <button
            key={each}
            type="button"
            style={typeStyle(each)}
            title={each}
            aria-pressed={each === type}
            onClick={() => chooseType(each)}
          >
            {nameOf(each)} {index < 9 && <kbd>{index + 1}</kbd>}
          </button>
        ))}
        {isMakingType ? (
          <NewType onDone={() => setMakingType(false)} />
        ) : (
          <Button variant="quiet" onClick={() => setMakingType(true)}>
            {t.newType} <kbd>T</kbd>
          </Button>
        )}
        <Button variant="quiet" onClick={() => useQueue.setState({ isStarted: false })}>
          {t.changeSeeds}
        </Button>
      </div>
      <div className={styles.card} role="group" aria-label={t.sentence} aria-live="polite">
        {card ? (
          <Sentence card={card} type={type} />
        ) : error !== undefined ? (
          <Note tone="error">
            {wordProblem(error)} <Button onClick={rank}>{t.tryAgain}</Button>
          </Note>
        ) : isRanking ? (
          <div className={styles.waiting}>
            {t.ranking} <Progress label={t.ranking} />
          </div>
        ) : (
          offers.length === 0 && <div className={styles.waiting}>{t.finished}</div>
        )}
        {document && (
          <Button
            variant="quiet"
            className={styles.source}
            title={t.showInText}
            onClick={() => showInText(card)}
          >
            {titleOf(document)}
          </Button>
        )}
      </div>
      <div className={styles.answers}>
        {ANSWERS.map((kind) => (
          <Button
            key={kind}
            variant={kind === 'accept' ? 'primary' : 'plain'}
            disabled={!card}
            title={t.meanings[kind]}
            onClick={() => answer(kind).catch(reportError)}
          >
            {t.answers[kind]} <kbd>{ANSWER_KEYS[kind]}</kbd>
          </Button>
        ))}
        <Button variant="quiet" disabled={answers.length === 0} onClick={undo}>
          {t.undo} <kbd>Z</kbd>
        </Button>
      </div>
      <small className={styles.help}>
        {t.help} <span>{t.keysHelp}</span>
      </small>
      <LateType />
      <Standing types={types} />
    </div>
  );
}
