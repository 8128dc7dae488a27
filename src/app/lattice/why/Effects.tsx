import { type CSSProperties, type ReactNode, useLayoutEffect, useRef } from 'react';
import type { LatticeToken } from '../../../engine/types.ts';
import type { InputEffect, Why } from '../../../engine/why/types.ts';
import { overlaps, type Range } from '../../../text/ranges.ts';
import { typeColour } from '../../ui/index.ts';
import { formatSigned, shorten } from '../format.ts';
import { useWhyWording } from './messages.ts';
import styles from './Why.module.css';

const KINDS = ['token', 'bigram', 'word'] as const;

/** An input with less than this share of the strongest effect shows its figure only when pointed at. */
const WEAK = 0.15;

/** The sentence, over a lane for each kind of input. Each input lies under its own text, as dark as its effect. */
export function Effects({ tokens: all, why }: { tokens: LatticeToken[]; why: Why }): ReactNode {
  const words = useWhyWording();
  const { asked, inputs } = why;
  const reach = {
    start: Math.min(...inputs.map(({ start }) => start)),
    end: Math.max(...inputs.map(({ end }) => end)),
  };
  const tokens = all.filter((token) => !token.added && overlaps(token, reach));
  const strongest = Math.max(1, Math.abs(inputs[0]!.effect));
  const kinds = KINDS.filter((kind) => inputs.some((input) => input.kind === kind));

  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = scroller.current!;
    const marked = view.querySelectorAll<HTMLElement>('[data-asked]');
    view.scrollLeft = (marked[marked.length >> 1]?.offsetLeft ?? 0) - 0.55 * view.clientWidth;
  }, [why]);

  /** A token is two columns wide, so that a pair can run from the middle of one to the middle of the next. */
  function columnsOf(range: Range, inset = 0): string {
    const first = tokens.findIndex((token) => overlaps(token, range));
    const last = tokens.findLastIndex((token) => overlaps(token, range));
    return `${2 * first + 1 + inset} / ${2 * last + 3 - inset}`;
  }

  function drawInput(input: InputEffect): ReactNode {
    const { kind, start, end, text, effect, listedAs, unknown } = input;
    const strength = Math.abs(effect) / strongest;
    const figure = unknown ? words.unknownMark : formatSigned(effect);
    const label = `${text}${listedAs ? words.listedAs(listedAs) : ''} ${figure}`;
    return (
      <li
        key={`${start} ${end}`}
        style={
          { gridColumn: columnsOf(input, Number(kind === 'bigram')), '--strength': strength } as CSSProperties
        }
        title={label}
        aria-label={label}
        data-input={kind}
        data-against={effect < 0 || undefined}
        data-unknown={unknown}
      >
        {unknown ? '?' : strength >= WEAK && formatSigned(effect, Math.abs(effect) < 9.95 ? 1 : 0)}
      </li>
    );
  }

  const look = {
    '--halves': 2 * tokens.length,
    '--characters': Math.min(3, Math.max(...tokens.map(({ text }) => [...text].length))),
    '--for': typeColour(asked.names[0]?.type ?? '', 'line'),
  };
  return (
    <figure>
      <div
        ref={scroller}
        className={styles.chart}
        style={look as CSSProperties}
        role="group"
        aria-label={words.figure}
        tabIndex={0}
      >
        <small />
        <p lang="zh">
          {tokens.map((token) => (
            <span key={token.start} data-asked={overlaps(token, asked) || undefined}>
              {shorten(token.text, 3)}
            </span>
          ))}
        </p>
        {kinds.map((kind) => [
          <small key="name">{words.kinds[kind]}</small>,
          <ul key="lane" aria-label={words.kinds[kind]}>
            {inputs.filter((input) => input.kind === kind).map(drawInput)}
          </ul>,
        ])}
      </div>
      <figcaption>
        <small>{words.method}</small>
      </figcaption>
    </figure>
  );
}
