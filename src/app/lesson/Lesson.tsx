import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button, Icon } from '../ui/index.ts';
import styles from './Lesson.module.css';
import { useLessonWording } from './messages.ts';
import { beginLesson, showStep, type StepName, STEPS } from './steps.ts';
import { setLessonOpen } from './store.ts';

const NAMES = Object.keys(STEPS) as StepName[];

/** A walk from characters to the loss, beside the live page, which it leaves as it found it. */
export function Lesson(): ReactNode {
  const words = useLessonWording();
  const [index, setIndex] = useState(0);
  const name = NAMES[index]!;
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    frame.current!.focus({ preventScroll: true });
    return beginLesson();
  }, []);
  useEffect(() => showStep(name), [name]);

  const { title, text, task } = words.steps[name];
  const isLast = index === NAMES.length - 1;
  const leave = (): void => setLessonOpen(false);
  return (
    <aside ref={frame} className={styles.lesson} aria-label={words.title} tabIndex={-1} data-lesson={name}>
      <div className={styles.bar}>
        <small>{words.progress(index + 1, NAMES.length)}</small>
        <Button variant="quiet" aria-label={words.leave} title={words.leave} onClick={leave}>
          <Icon name="close" />
        </Button>
      </div>
      <div className={styles.step} aria-live="polite">
        <h2>{title}</h2>
        {text.split('\n').map((paragraph) => (
          <p key={paragraph}>{paragraph}</p>
        ))}
        <p className={styles.task}>
          <strong>{words.try}</strong> {task}
        </p>
      </div>
      <ol className={styles.contents}>
        {NAMES.map((each, place) => (
          <li key={each}>
            <button type="button" aria-current={each === name && 'step'} onClick={() => setIndex(place)}>
              {words.steps[each].title}
            </button>
          </li>
        ))}
      </ol>
      <div className={styles.buttons}>
        <Button disabled={index === 0} onClick={() => setIndex(index - 1)}>
          {words.back}
        </Button>
        <Button variant="primary" onClick={isLast ? leave : () => setIndex(index + 1)}>
          {isLast ? words.finish : words.next}
        </Button>
      </div>
    </aside>
  );
}
