// `zhuanming/scoring`: F1 and mistakes, as `zhuanming eval` and the page count them.
import type { Origin } from '../document/passage.ts';
import type { LabelledPassage } from '../formats/read/index.ts';
import { findMistakes, type Mistake } from '../scoring/mistakes.ts';
import { Scorer, type Scores } from '../scoring/score.ts';
import { mapTypes, parseTypeMap, typeMapFor } from '../scoring/type-map.ts';
import { arrayOf, check, checkOptions, isObject, TAG_OPTIONS } from './arguments.ts';
import type { Tagger, TagOptions } from './types.ts';

export type { Score } from '../scoring/score.ts';
export type { Mistake, Scores };

export interface EvaluateOptions extends TagOptions {
  /** Renames types, as in `{ PER: ['nr', 'name'] }`. Those that it lacks count as no entity. */
  types?: Record<string, string | string[]>;
}

export interface Evaluation extends Scores {
  /** Each with the index of its text. */
  mistakes: (Mistake & { index: number })[];
}

export type LabelledText = Pick<LabelledPassage, 'text' | 'labels'> & {
  origin?: Origin;
  standalone?: boolean;
  lineEnd?: string;
};

const LABELLED = arrayOf(
  (item) => isObject(item) && typeof item.text === 'string' && Array.isArray(item.labels),
  '{ text, labels }',
);

/** Tags labelled texts, such as those of `readLabelled`, and scores the result. */
export async function evaluate(
  tagger: Tagger,
  texts: readonly LabelledText[],
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  check('the tagger', tagger, [
    (given) => isObject(given) && 'tagPassages' in given,
    'what createTagger resolves to',
  ]);
  check('the texts', texts, LABELLED);
  checkOptions('evaluate', options, {
    ...TAG_OPTIONS,
    types: [isObject, "an object such as { PER: ['nr'] }"],
  });
  const { types, ...tagging } = options;
  // Only the text reaches the tagger: a file's corrections would give it the answers.
  const passages = texts.map(({ text, lineEnd = '', origin = { file: '', line: 1 }, standalone = true }) => ({
    text,
    lineEnd,
    origin,
    standalone,
  }));
  const predicted = (await tagger.tagPassages(passages, tagging)).map(({ entities }) => entities);
  const gold = texts.map(({ labels }) =>
    labels.flatMap(({ start, end, type }) => (type === null ? [] : { start, end, type })),
  );

  const typesOf = (spans: { type: string }[][]): string[] => [
    ...new Set(spans.flat().map(({ type }) => type)),
  ];
  const map = types
    ? parseTypeMap(JSON.stringify(types), 'types')
    : typeMapFor(typesOf(gold), [...tagger.model.types, ...typesOf(predicted)]);
  const scorer = new Scorer();
  const mistakes = gold.flatMap((spans, index) => {
    const pair = [mapTypes(spans, map), mapTypes(predicted[index]!, map)] as const;
    scorer.add(...pair);
    return findMistakes(...pair).map((mistake) => ({ ...mistake, index }));
  });
  return { ...scorer.scores(), mistakes };
}
