import type { InputEffect, Why } from '../../../engine/why/types.ts';
import { overlaps, type Range, sameRange } from '../../../text/ranges.ts';
import { formatPercent } from '../../ui/index.ts';
import { shorten } from '../format.ts';
import type { Place, WhyWording } from './messages.ts';

/** An input that moves the log odds by less than this is not worth naming. */
const NOTABLE_EFFECT = 0.1;
const NEARLY_CERTAIN = 0.99;
const NEARBY = 2; // characters
const LONGEST_QUOTE = 16; // characters

/** Whether the model's own best path holds the asked reading. */
const modelPrefers = ({ asked, gap }: Why): boolean =>
  gap ? gap.emissions + gap.transitions >= 0 : asked.tags !== undefined;

function formatChance(probability: number, words: WhyWording): string {
  if (probability > NEARLY_CERTAIN) return words.nearlyCertain;
  if (probability >= 1 - NEARLY_CERTAIN) return formatPercent(probability);
  return probability < 0.001 ? words.nearlyNone : `${(100 * probability).toFixed(1)}%`;
}

function placeOf(input: Range, asked: Range): Place {
  if (sameRange(input, asked)) return 'whole';
  if (!overlaps(input, asked)) return input.start < asked.start ? 'before' : 'after';
  if (input.start >= asked.start && input.end <= asked.end) return 'inside';
  return input.start <= asked.start && input.end >= asked.end ? 'around' : 'across';
}

/** What decided from outside the model, if anything did. */
function knowledgeSentences(why: Why, isShown: boolean, words: WhyWording): string[] {
  const sentences = why.decidedBy.slice(0, 2).map(({ source, text, type }) => {
    const quote = shorten(text, LONGEST_QUOTE);
    return source === 'document' ? words.elsewhere(quote, type!) : words.decided[source](quote, type);
  });
  if (why.hintedProbability === undefined) return sentences;
  const isTipped = isShown !== modelPrefers(why);
  return [...sentences, words.hinted(isTipped, formatChance(why.hintedProbability, words))];
}

/** The strongest input on the side that won, with what hiding it does, and any others of about its weight. */
function causeSentences(why: Why, words: WhyWording): string[] {
  const { asked, inputs } = why;
  const prefers = modelPrefers(why);
  const weightOf = ({ effect }: InputEffect): number => (prefers ? effect : -effect);
  const first = inputs.find((input) => weightOf(input) >= NOTABLE_EFFECT);
  if (!first) return why.gap ? [words.noSingleCause] : [];

  const least = Math.max(NOTABLE_EFFECT, weightOf(first) / 2);
  const second = inputs.find((input) => weightOf(input) >= least && input.text !== first.text);
  const counter = inputs.find((input) => -weightOf(input) >= least);
  const describe = (input: InputEffect): string => words.input(input, placeOf(input, asked));
  const without = formatChance(first.probabilityWithout, words);
  const isUnmoved = without === formatChance(asked.probability, words);
  return [
    words.strongest(prefers, describe(first), isUnmoved ? undefined : without),
    ...(second ? [words.next(describe(second))] : []),
    ...(counter ? [words.counter(describe(counter))] : []),
  ];
}

/** The answer in words: what decided, what the model makes of it, and the strongest causes. */
export function answerInWords(
  why: Why,
  isShown: boolean,
  words: WhyWording,
): { sentences: string[]; /** The one sentence to take away. */ reason?: string } {
  const { asked, rival, inputs } = why;
  const [known, causes] = [knowledgeSentences(why, isShown, words), causeSentences(why, words)];
  const sentences = [...known];

  const subject = words.model(known.length > 0);
  if (!asked.tags) sentences.push(words.impossible(asked.names[0]?.type ?? null));
  else if (!rival) sentences.push(words.onlyReading(subject));
  else {
    const [chance, rivalChance] = [asked, rival].map(({ probability }) => formatChance(probability, words));
    const verdict = modelPrefers(why) ? words.sure : words.prefersRival;
    sentences.push(verdict(subject, chance!, words.reading(rival, asked.text), rivalChance!));
  }
  sentences.push(...causes);

  const nearby = { start: asked.start - NEARBY, end: asked.end + NEARBY };
  const unknown = inputs.filter((input) => input.unknown && overlaps(input, nearby));
  if (unknown.length > 0) sentences.push(words.unknown([...new Set(unknown.map(({ text }) => text))]));
  const onlyAgrees = why.hintedProbability !== undefined && isShown === modelPrefers(why);
  return { sentences, reason: (!onlyAgrees && known[0]) || causes[0] };
}
