import { type PointerEvent, type ReactNode, useEffect, useRef } from 'react';
import { typeStyle, useTypeName } from '../ui/index.ts';
import { placeCursor, selectionIn, useCursor } from './cursor.ts';
import { useMessages } from './messages.ts';
import styles from './queue.module.css';
import { type Card, mark } from './store.ts';

function characterUnder({ clientX, clientY }: PointerEvent): number | undefined {
  const index = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-character]')
    ?.dataset.character;
  return index === undefined ? undefined : Number(index);
}

/** The card's text. A drag marks a name as `type`, and a click removes the name under it. */
export function Sentence({ card, type }: { card: Card; type: string | undefined }): ReactNode {
  const t = useMessages();
  const nameOf = useTypeName();
  const { at } = useCursor();
  const isDragging = useRef(false);
  useEffect(() => placeCursor(undefined), [card.documentId, card.start]);

  function press(event: PointerEvent): void {
    const index = characterUnder(event);
    if (index === undefined || event.button !== 0) return;
    isDragging.current = true;
    event.currentTarget.setPointerCapture(event.pointerId);
    placeCursor({ anchor: index, head: index });
  }
  function drag(event: PointerEvent): void {
    const head = isDragging.current ? characterUnder(event) : undefined;
    if (at && head !== undefined && head !== at.head) placeCursor({ ...at, head });
  }
  function release(): void {
    const range = isDragging.current && selectionIn(card);
    isDragging.current = false;
    if (!range) return;
    mark(range, card.names.some((name) => name === range) ? null : (type ?? null));
    placeCursor(undefined);
  }

  const [first, last] = at ? [Math.min(at.anchor, at.head), Math.max(at.anchor, at.head)] : [-1, -1];
  const characters = [...card.text].map((character, index) => (
    <span key={index} data-character={index} data-selected={(index >= first && index <= last) || undefined}>
      {character}
    </span>
  ));
  const parts = card.names.flatMap(({ start, end, type }, n) => [
    ...characters.slice(card.names[n - 1]?.end ?? 0, start),
    <span
      key={`name ${start}`}
      className={styles.name}
      style={typeStyle(type)}
      title={t.remove([...card.text].slice(start, end).join(''))}
      data-name={type}
      data-label={nameOf(type)}
      data-character={start}
    >
      {characters.slice(start, end)}
    </span>,
  ]);
  return (
    <p
      className={styles.sentence}
      lang="zh"
      data-card
      onPointerDown={press}
      onPointerMove={drag}
      onPointerUp={release}
    >
      {parts}
      {characters.slice(card.names.at(-1)?.end ?? 0)}
    </p>
  );
}
