import type { Why } from '../../../engine/why/types.ts';
import { formatPercent } from '../../ui/index.ts';
import type { WhyWording } from './messages.ts';

/** An input that moves the log odds by less than this is not worth naming. */
const NOTABLE_EFFECT = 0.1;
const NEARLY_CERTAIN = 0.99;
const NEARBY = 2; // characters

/** Whether the model's own best path holds the asked reading. */
export const modelPrefers = ({ asked, gap }: Why): boolean =>
  gap ? gap.emissions + gap.transitions >= 0 : asked.tags !== undefined;

function formatChance(probability: number, words: WhyWording): string {
  if (probability > NEARLY_CERTAIN) return words.nearlyCertain;
  if (probability >= 1 - NEARLY_CERTAIN) return formatPercent(probability);
  return probability < 0.001 ? words.nearlyNone : `${(100 * probability).toFixed(1)}%`;
}

/** The answer in sentences: what decided, what the model makes of it, and the strongest cause. */
export function answerSentences(why: Why, isShown: boolean, words: WhyWording): string[] {
  const { asked, rival, inputs } = why;
  const prefers = modelPrefers(why);
  const sentences = why.decidedBy
    .slice(0, 2)
    .map(({ source, text, type }) =>
      source === 'document'
        ? words.elsewhere(text, type!, isShown !== prefers)
        : words.decided[source](text, type),
    );

  const subject = words.model(sentences.length > 0);
  const chance = formatChance(asked.probability, words);
  const other = rival && words.reading(rival, asked.text);
  const otherChance = rival ? formatChance(rival.probability, words) : '';
  if (!asked.tags) sentences.push(words.impossible(asked.names[0]?.type ?? null));
  else if (!other) sentences.push(words.onlyReading(subject));
  else sentences.push((prefers ? words.sure : words.prefersRival)(subject, chance, other, otherChance));

  const causes = (sign: number): string[] =>
    inputs.filter(({ effect }) => sign * effect >= NOTABLE_EFFECT).map(words.input);
  const [[first, second], [counter]] = prefers ? [causes(1), causes(-1)] : [causes(-1), causes(1)];
  if (first) sentences.push(words.causes(prefers, first, second, counter));
  else if (why.gap) sentences.push(words.noSingleCause);

  const unknown = inputs.filter(
    ({ unknown, start, end }) => unknown && end > asked.start - NEARBY && start < asked.end + NEARBY,
  );
  if (unknown.length > 0) sentences.push(words.unknown([...new Set(unknown.map(({ text }) => text))]));
  return sentences;
}
