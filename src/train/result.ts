import { withWeights } from '../backends/training/parameters.ts';
import { readModel, writeModel } from '../model/file.ts';
import { infoOf } from '../model/info.ts';
import type { ModelCard } from '../model/model.ts';
import { count } from './problems.ts';
import { type Report, reportOn } from './report.ts';
import type { Run } from './run.ts';

export interface TrainedModel {
  /** A model file. */
  file: Uint8Array<ArrayBuffer>;
  report: Report;
}

/** The model of the best epoch so far. Its report is of the file, rounding to int8 included. */
export async function resultOf(run: Run, documents?: readonly string[]): Promise<TrainedModel | undefined> {
  if (!run.bestWeights) return undefined;
  // The card comes last, since it holds the report's scores.
  const model = { ...withWeights(run.model, run.bestWeights), card: {} };
  const int8 = !run.plan.float32;
  const report = await reportOn(readModel(writeModel(model, { int8 })), run, documents);
  return { file: writeModel({ ...model, card: cardOf(run, report) }, { int8 }), report };
}

/** A card travels with the model, so it holds counts and none of the user's text. */
function cardOf({ model, plan, sentences, progress }: Run, { dev, labels, otherText }: Report): ModelCard {
  const origin = plan.base ? `Fine-tuned from ${plan.base}` : 'Trained from scratch';
  return {
    summary: `${origin} on ${count(sentences.train.length, 'sentence')}.`,
    base: plan.base,
    types: infoOf(model).types,
    // Recall on corrections alone would say little about recall on whole texts.
    ...(dev?.after &&
      sentences.dev.some(({ partial }) => !partial) && {
        recall: dev.after.recall,
        measuredOn: `its dev set of ${count(sentences.dev.length, 'sentence')}`,
      }),
    scores: { dev, labels: labels && { total: labels.total, learnt: labels.learnt }, otherText },
    training: { ...plan.settings, steps: progress.epochs[progress.bestEpoch!]!.step },
  };
}
