import { useLayoutEffect, useRef, type ReactNode, type SVGProps } from 'react';
import type { LatticeToken } from '../../../engine/types.ts';
import type { InputEffect, Why } from '../../../engine/why/types.ts';
import { overlaps } from '../../../text/ranges.ts';
import { typeColour } from '../../ui/index.ts';
import { formatSigned, shorten } from '../format.ts';
import { useWhyWording, type WhyWording } from './messages.ts';
import styles from './Why.module.css';

const KINDS = ['token', 'bigram', 'word'] as const;
const TALLEST = 26; // pixels, as are the next three
const TEXT_HEIGHT = 24;
const CHARACTER_WIDTH = 20;
const TOKEN_BAR = 7;

const nameOf = ({ kind, text, listedAs, unknown }: InputEffect, words: WhyWording): string =>
  `${unknown ? words.unknownMark : words.kinds[kind]} ${text}${listedAs ? words.listedAs(listedAs) : ''}`;

const keyOf = ({ kind, start, end }: InputEffect): string => `${kind} ${start} ${end}`;

/** How each kind of input is drawn. */
const barOf = (kind: InputEffect['kind'], colour: string): SVGProps<SVGRectElement> => ({
  rx: 1.5,
  fill: colour,
  fillOpacity: { token: 1, bigram: 0.45, word: 0.12 }[kind],
  stroke: kind === 'word' ? colour : undefined,
});

/** Which inputs speak for the reading and which against, on the sentence. */
export function Effects({ tokens, why }: { tokens: LatticeToken[]; why: Why }): ReactNode {
  const words = useWhyWording();
  const kinds = KINDS.filter((kind) => why.inputs.some((input) => input.kind === kind));
  return (
    <figure>
      <Chart tokens={tokens} why={why} />
      <figcaption className={styles.key}>
        {words.method}
        {kinds.map((kind) => (
          <span key={kind}>
            <svg width={10} height={10} aria-hidden>
              <rect x={0.5} y={0.5} width={9} height={9} {...barOf(kind, 'var(--neutral)')} />
            </svg>{' '}
            {words.kinds[kind]}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

/** The listed words that touch the question and, on request, the figure for every input. */
export function EveryInput({ why: { asked, inputs } }: { why: Why }): ReactNode {
  const words = useWhyWording();
  const matched = inputs.filter((input) => input.kind === 'word' && overlaps(input, asked));
  return (
    <>
      {matched.length > 0 && (
        <p className={styles.inputs} data-matched>
          {words.matched}
          {matched.map((word) => (
            <span key={keyOf(word)}>
              {word.text}
              {word.listedAs && words.listedAs(word.listedAs)}
            </span>
          ))}
        </p>
      )}
      <details>
        <summary>{words.everyInput(inputs.length)}</summary>
        <small>{words.units}</small>
        <p className={styles.inputs}>
          {inputs.map((input) => (
            <span key={keyOf(input)} data-input={input.kind}>
              {nameOf(input, words)} <strong>{formatSigned(input.effect)}</strong>
            </span>
          ))}
        </p>
      </details>
    </>
  );
}

/** The sentence, with a bar over each input that speaks for the reading and under each that speaks against. */
function Chart({ tokens: all, why: { asked, inputs } }: { tokens: LatticeToken[]; why: Why }): ReactNode {
  const words = useWhyWording();
  const reach = {
    start: Math.min(...inputs.map(({ start }) => start)),
    end: Math.max(...inputs.map(({ end }) => end)),
  };
  const tokens = all.filter((token) => !token.added && overlaps(token, reach));
  const lefts = [0]; // [tokens + 1]
  for (const { text } of tokens) lefts.push(lefts.at(-1)! + CHARACTER_WIDTH * Math.min(4, [...text].length));
  const edgesOf = (range: { start: number; end: number }): [number, number] => [
    lefts[tokens.findIndex((token) => overlaps(token, range))]!,
    lefts[tokens.findLastIndex((token) => overlaps(token, range)) + 1]!,
  ];

  const strongest = Math.max(1, Math.abs(inputs[0]!.effect));
  const colour = typeColour(asked.names[0]?.type ?? '', 'line');
  const [askedLeft, askedRight] = edgesOf(asked);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller.current!.scrollLeft = (askedLeft + askedRight - scroller.current!.clientWidth) / 2;
  }, [askedLeft, askedRight]);

  return (
    <div className={styles.chart}>
      <small>↑ {words.for}</small>
      <small>↓ {words.against}</small>
      <div ref={scroller} tabIndex={0} role="img" aria-label={words.figure}>
        <svg width={lefts.at(-1)} height={2 * TALLEST + TEXT_HEIGHT}>
          <rect
            x={askedLeft}
            y={TALLEST + 1}
            width={askedRight - askedLeft}
            height={TEXT_HEIGHT - 2}
            rx={4}
            fill="var(--sunken)"
          />
          {tokens.map(({ text, start, unknown }, index) => (
            <text
              key={start}
              x={(lefts[index]! + lefts[index + 1]!) / 2}
              y={TALLEST + TEXT_HEIGHT / 2 + 6}
              fill={unknown ? 'var(--warning)' : 'var(--ink)'}
            >
              {shorten(text, 4)}
            </text>
          ))}
          {/* The wide ones first, so that each can be pointed at. */}
          {inputs
            .toSorted(
              (a, b) =>
                b.end - b.start - (a.end - a.start) || Number(b.kind === 'word') - Number(a.kind === 'word'),
            )
            .map((input) => {
              const { kind, effect } = input;
              const [left, right] = edgesOf(input);
              const inset = { token: (right - left - TOKEN_BAR) / 2, bigram: CHARACTER_WIDTH / 2, word: 1 }[
                kind
              ];
              const height = (TALLEST - 1) * (Math.abs(effect) / strongest);
              return (
                <rect
                  key={keyOf(input)}
                  x={left + inset}
                  y={effect > 0 ? TALLEST - height : TALLEST + TEXT_HEIGHT}
                  width={right - left - 2 * inset}
                  height={height}
                  {...barOf(kind, effect > 0 ? colour : 'var(--neutral)')}
                  data-bar={kind}
                >
                  <title>{`${nameOf(input, words)} ${formatSigned(effect)}`}</title>
                </rect>
              );
            })}
        </svg>
      </div>
    </div>
  );
}
