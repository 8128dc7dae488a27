import { createWasmBackend } from '../../backends/wasm/index.ts';
import { parseScheme } from '../../crf/scheme.ts';
import type { Model } from '../../model/model.ts';
import { sameRange } from '../../text/ranges.ts';
import { Labeller } from '../data/examples.ts';
import { type TrainingText, typesOf } from '../data/sentences.ts';
import { predict } from '../evaluate.ts';

/** A new type whose names the starting model already finds, under another. */
export interface Lookalike {
  type: string;
  oldType: string;
  /** How many of the `spans` that were tried it finds exactly, as `oldType`. */
  matches: number;
  spans: number;
}

const SENTENCES_A_TYPE = 30;
const FEWEST_MATCHES = 3;
const MATCHING_SHARE = 0.7;

/** An old type that the labels use as well is meant to be told apart, and is passed over. */
export async function findLookalikes(
  base: Model,
  sentences: readonly TrainingText[],
  newTypes: readonly string[],
): Promise<Lookalike[]> {
  if (newTypes.length === 0 || parseScheme(base.tags).outside === undefined) return [];
  const sample = new Set(
    newTypes.flatMap((type) =>
      sentences.filter(({ spans }) => spans.some((span) => span.type === type)).slice(0, SENTENCES_A_TYPE),
    ),
  );
  const labeller = await Labeller.create(base, []);
  const examples = [...sample].map((sentence) => labeller.exampleOf(sentence));
  const backend = await createWasmBackend();
  const predictions = await predict(backend, base, labeller, examples).finally(() => backend.dispose());

  const labelledTypes = typesOf(sentences);
  return newTypes.flatMap((type) => {
    const foundAs = predictions.flatMap(({ example, found }) =>
      example.spans
        .filter((span) => span.type === type)
        .map((label) => found.find((span) => sameRange(span, label))?.type),
    );
    return [...new Set(foundAs)].flatMap((oldType) => {
      const matches = foundAs.filter((other) => other === oldType).length;
      const isPlain = matches >= Math.max(FEWEST_MATCHES, MATCHING_SHARE * foundAs.length);
      return oldType && isPlain && !labelledTypes.includes(oldType)
        ? { type, oldType, matches, spans: foundAs.length }
        : [];
    });
  });
}
