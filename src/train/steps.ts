import type { Network } from '../backends/backend.ts';
import type { Step } from '../backends/training/trainer.ts';
import type { Example, Labeller } from './data/examples.ts';
import { OldAnswers } from './hold/old-answers.ts';
import { otherTextOf } from './hold/other-text.ts';
import { type Random, seededRandom, shuffled } from './random.ts';
import { hasOtherText, type Run, stepsPerPass, totalSteps } from './run.ts';

/** The share of the run over which the rate climbs to its peak, before it falls in a line to 0. */
const WARM_UP = 0.03;
const DISGUISED_SHARE = 0.04;
/**
 * Multiples of the rate. An embedding row moves only when its character comes up, and the few scores
 * of the CRF have far to go.
 */
const RATE_FACTORS = { embedding: 4, recurrent: 1, dense: 1, crf: 4 };
/** A hold does not reach the CRF, and a handful of names is better learnt by their own vectors than by the shared layers. */
const HELD_RATE_FACTORS = {
  handful: { embedding: 4, recurrent: 0.3, dense: 0.3, crf: 0 },
  more: { embedding: 4, recurrent: 1, dense: 1, crf: 1 },
};
/** How much a held position counts, where a labelled one counts 1. */
const HOLD_WEIGHT = 2;

/** A step, and how many of its tokens are in labelled sentences. */
export type PlannedStep = Step & { labelledTokens: number };

/**
 * Corrections alone, with no other text to hold the shared layers in place, make them tag everything as was
 * corrected. Then only the vectors of the text's own characters and words move, and the dense layers if a new
 * type needs them.
 */
function rateFactorsOf(run: Run): Step['rates'] {
  const { plan, sentences } = run;
  if (hasOtherText(run))
    return HELD_RATE_FACTORS[plan.passes > 1 && plan.newTypes.length === 0 ? 'handful' : 'more'];
  if (!plan.base || sentences.train.some(({ partial }) => !partial)) return RATE_FACTORS;
  return { ...RATE_FACTORS, recurrent: 0, crf: 0, ...(plan.newTypes.length === 0 && { dense: 0 }) };
}

/**
 * Gives each step from its number alone, so that a resumed run takes the same ones. `baseNetwork` runs the
 * starting model of a run that has one.
 */
export function createSteps(
  run: Run,
  labeller: Labeller,
  baseNetwork?: Network,
): (number: number) => Promise<PlannedStep> {
  const { rate, dropout, clip, seed } = run.plan.settings;
  const [perPass, total] = [stepsPerPass(run), totalSteps(run)];
  const examples = run.sentences.train.map((sentence) => labeller.exampleOf(sentence));
  const batchOf = baseNetwork
    ? heldBatches(run, labeller, examples, baseNetwork)
    : plainBatches(run, labeller, examples);
  const { embedding, recurrent, dense, crf } = rateFactorsOf(run);
  let order = { pass: -1, examples };

  return async (number) => {
    const pass = Math.floor((number - 1) / perPass);
    if (order.pass !== pass) order = { pass, examples: shuffled(examples, seededRandom(seed, 1, pass)) };
    // Batches of nearly one size, since a last small one would weigh its sentences more.
    const edge = (index: number) => Math.round((index * examples.length) / perPass);
    const index = (number - 1) % perPass;
    const chosen = order.examples.slice(edge(index), edge(index + 1));

    const warmUp = Math.ceil(WARM_UP * total);
    const now = rate * Math.min(number / warmUp, (total + 1 - number) / (total + 1 - warmUp));
    return {
      ...(await batchOf(chosen, seededRandom(seed, 2, number))),
      labelledTokens: chosen.reduce((sum, { tokens }) => sum + tokens.ids.length, 0),
      rates: { embedding: embedding * now, recurrent: recurrent * now, dense: dense * now, crf: crf * now },
      reduction: 'mean',
      number,
      seed,
      dropout,
      clip,
    };
  };
}

type Batches = (chosen: Example[], random: Random) => Promise<Pick<Step, 'batch' | 'bias' | 'hold'>>;

function plainBatches({ plan, model }: Run, labeller: Labeller, examples: readonly Example[]): Batches {
  const disguise = plan.base ? undefined : tokenDisguise(examples, model.text.unknownId);
  return async (chosen, random) =>
    labeller.batchOf(disguise ? chosen.map((example) => disguise(example, random)) : chosen);
}

function heldBatches(
  run: Run,
  labeller: Labeller,
  examples: readonly Example[],
  baseNetwork: Network,
): Batches {
  const withOtherText = otherTextOf(run, labeller, examples);
  const oldAnswers = new OldAnswers(baseNetwork, run.base!, run.model, run.plan);
  return async (chosen, random) => {
    const all = withOtherText(chosen, random);
    const { batch, bias } = labeller.batchOf(all);
    return { batch, bias, hold: { marginals: await oldAnswers.targets(batch, all), weight: HOLD_WEIGHT } };
  };
}

/** Sometimes shows a token as the unknown one, a rare token more often, so that the model learns to read the context. */
function tokenDisguise(examples: readonly Example[], unknownId: number) {
  const counts: number[] = [];
  for (const { tokens } of examples) for (const id of tokens.ids) counts[id] = (counts[id] ?? 0) + 1;
  return (example: Example, random: Random): Example => {
    const ids = example.tokens.ids.map((id) =>
      random() < DISGUISED_SHARE + 1 / (1 + counts[id]!) ? unknownId : id,
    );
    return { ...example, tokens: { ...example.tokens, ids } };
  };
}
