import {
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { argMax } from '../../../crf/crf.ts';
import { Button } from '../../ui/index.ts';
import { formatScore } from '../format.ts';
import { useWording } from '../messages.ts';
import { useToolWording } from './messages.ts';
import { TERMINAL } from '../step.ts';
import { Sums } from './Sums.tsx';
import { useMarks, type ToolProps } from './tool.ts';
import styles from './Dock.module.css';

const FORWARD_MS = 900;
const BACK_MS = 350;

/**
 * Replays the recursion. Steps 0 to n − 1 fill a column each and step n reaches END, where the
 * forward algorithm stops. Viterbi takes n more, back along the pointers.
 */
export function StepsTool({ scene, choices, change, mark, showPosition }: ToolProps): ReactNode {
  const words = useToolWording().steps;
  const { token } = useWording();
  const { lattice, best } = scene;
  const length = best.length;
  const recursion = choices.view === 'forward' ? 'forward' : 'viterbi';
  const last = recursion === 'forward' ? length : 2 * length;
  const [wanted, setStep] = useState(0);
  const [playing, setPlaying] = useState(false);
  const step = Math.min(wanted, last);
  const back = step > length;
  const position = back ? 2 * length - step : step;

  const play = useRef<HTMLButtonElement>(null);
  const open = useEffectEvent(() => {
    change({ view: recursion });
    // Opened from the menu, it takes the arrow keys; reopened by typing, it leaves the focus alone.
    if (document.activeElement?.matches('[popovertarget], body'))
      play.current!.focus({ preventScroll: true });
  });
  useEffect(() => open(), []);

  const follow = useEffectEvent(showPosition);
  useEffect(() => follow(Math.min(position, length - 1)), [position, length]);

  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(
      () => {
        setStep(step + 1);
        setPlaying(step + 1 < last);
      },
      back ? BACK_MS : FORWARD_MS,
    );
    return () => clearTimeout(timer);
  }, [playing, step, last, back]);

  const tag = position === length ? TERMINAL : back ? best[position]! : argMax(lattice[recursion][position]!);
  const marks = useMemo(
    () => ({
      columns: [position],
      progress: {
        scored: step,
        traced: back ? position : length,
        arriving: back ? undefined : { position, tag },
      },
      entities: step === 2 * length ? undefined : [],
    }),
    [step, position, tag, back, length],
  );
  useMarks(mark, marks);

  function goTo(next: number) {
    setPlaying(false);
    setStep(Math.max(0, Math.min(last, next)));
  }

  function onKeyDown(event: KeyboardEvent) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    goTo(step + move);
  }

  function narrate(): string {
    if (position === length) return words.end[recursion];
    const [text, name] = [token(lattice.tokens[position]!), lattice.tags[tag]!];
    if (!back) return position === 0 ? words.first(text, name) : words.next[recursion](text, name);
    const done = position === 0 ? words.done(formatScore(lattice.paths[0]!.score)) : '';
    return words.back(lattice.tags[best[position + 1]!] ?? 'END', text, name) + done;
  }

  const shown = back ? { position: position + 1, tag: best[position + 1] ?? TERMINAL } : { position, tag };
  return (
    <>
      <div className={styles.player} onKeyDown={onKeyDown}>
        <Button
          ref={play}
          variant="primary"
          onClick={() => {
            if (step === last) setStep(0);
            setPlaying(!playing);
          }}
        >
          {playing ? words.pause : words.play}
        </Button>
        <Button aria-label={words.previous} onClick={() => goTo(step - 1)}>
          ←
        </Button>
        <Button aria-label={words.following} onClick={() => goTo(step + 1)}>
          →
        </Button>
        <input
          type="range"
          aria-label={words.step}
          max={last}
          value={step}
          onChange={({ target }) => goTo(target.valueAsNumber)}
        />
        <small>
          {step + 1}/{last + 1}
        </small>
      </div>
      <p className={styles.narration} aria-live={playing ? 'off' : 'polite'}>
        {narrate()}
      </p>
      <Sums scene={scene} recursion={recursion} cell={shown} />
    </>
  );
}
