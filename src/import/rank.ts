import {
  type OnNotice,
  optionsForModel,
  readLabelled,
  type Source,
  spansOfLabels,
} from '../formats/read/index.ts';
import { Scorer } from '../scoring/score.ts';
import { mapTypes, typeMapFor } from '../scoring/type-map.ts';
import { Engine } from '../engine/engine.ts';

import type { Model } from '../model/model.ts';
import { importProblems } from './problems.ts';
import type { ImportSession } from './session.ts';
import type { Settings } from './settings.ts';
import { type LabelledText, MAX_RANKED_SENTENCES, type Trial } from './trials.ts';

const MAX_ROUNDS = 4;
const MAX_OPTIONS = 8;

/** Labelled sentences in any form that scoring reads, split into tokens as this model's are. */
export async function readSentences(
  sources: Source[],
  model: Model,
  { encoding }: Settings,
  onNotice?: OnNotice,
): Promise<LabelledText[]> {
  const passages = await readLabelled(sources, { ...optionsForModel(model), encoding }, onNotice);
  const sentences = passages.map(({ text, labels }) => ({ text, spans: spansOfLabels(labels) }));
  const { name } = sources[0]!;
  if (sentences.some(({ spans }) => spans.length > 0)) return sentences;
  throw importProblems.error('noLabels', {}, { file: name });
}

/**
 * Tries each other value of each setting that no file records, keeps the change that raises F1 most, and
 * repeats. Best first; among equals, the fewest changes.
 */
export async function rankSettings(
  session: ImportSession,
  settings: Settings,
  labelled: readonly LabelledText[],
  onTrial?: (done: number, planned: number) => void,
): Promise<Trial[]> {
  const sentences = labelled.slice(0, MAX_RANKED_SENTENCES);
  const { tested } = await session.build(settings);
  const trials: Trial[] = [];
  let planned: Settings[] = [{}];
  let best: Trial | undefined;

  for (let round = 0; round <= MAX_ROUNDS; round++) {
    const total = trials.length + planned.length;
    for (const changes of planned) {
      const { model } = session.buildUntested({ ...settings, ...changes }, tested);
      if (model) trials.push({ changes, f1: await f1Of(model, sentences) });
      onTrial?.(trials.length, total);
    }
    trials.sort((a, b) => b.f1 - a.f1); // stable, so earlier rounds stay ahead
    if (trials[0] === best) break;
    const { changes } = (best = trials[0]!);
    planned = session
      .buildUntested({ ...settings, ...changes }, tested)
      .report.findings.filter(({ source }) => source === 'assumed' || source === 'inferred')
      .flatMap(({ setting, value, options }) =>
        options
          .filter((option) => option !== value)
          .slice(0, MAX_OPTIONS)
          .map((option) => ({ ...changes, [setting]: option })),
      );
  }
  return trials;
}

export async function f1Of(model: Model, sentences: readonly LabelledText[]): Promise<number> {
  const engine = await Engine.open(model, { backend: 'wasm' });
  try {
    const tagged = await engine.tagSentences(sentences);
    const scorer = new Scorer();
    const labelTypes = new Set(sentences.flatMap(({ spans }) => spans.map(({ type }) => type)));
    const types = typeMapFor([...labelTypes], engine.info.types);
    sentences.forEach(({ spans }, i) =>
      scorer.add(mapTypes(spans, types), mapTypes(tagged[i]!.entities, types)),
    );
    return scorer.scores().f1;
  } finally {
    engine.dispose();
  }
}
