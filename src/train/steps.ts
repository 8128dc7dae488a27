import type { Example, Labeller } from './data/examples.ts';
import { type Random, seededRandom, shuffled } from './random.ts';
import { type Run, stepsPerEpoch, totalSteps } from './run.ts';
import type { Step } from '../backends/training/trainer.ts';

/** The share of the run over which the rate climbs to its peak, before it falls in a line to 0. */
const WARM_UP = 0.03;
const DISGUISED_SHARE = 0.04;
/**
 * Multiples of the rate. An embedding row moves only when its character comes up, and the few scores
 * of the CRF have far to go.
 */
const RATE_FACTORS = { embedding: 4, recurrent: 1, dense: 1, crf: 4 };

/**
 * Corrections say nothing of the text around them, so nothing holds the shared layers in place, and they
 * drift to tag everything as was corrected. Without whole labels, only the vectors of the text's own
 * characters and words move, and the dense layers if a new type needs them.
 */
function rateFactorsOf({ plan, sentences }: Run): Step['rates'] {
  if (!plan.base || sentences.train.some(({ partial }) => !partial)) return RATE_FACTORS;
  return { ...RATE_FACTORS, recurrent: 0, crf: 0, ...(plan.newTypes.length === 0 && { dense: 0 }) };
}

/** Gives each step from its number alone, so that a resumed run takes the same ones. */
export function createSteps(run: Run, labeller: Labeller): (number: number) => Step {
  const { rate, dropout, clip, seed } = run.plan.settings;
  const [perEpoch, total] = [stepsPerEpoch(run), totalSteps(run)];
  const examples = run.sentences.train.map((sentence) => labeller.exampleOf(sentence));
  const disguise = run.plan.base ? undefined : tokenDisguise(examples, run.model.text.unknownId);
  const { embedding, recurrent, dense, crf } = rateFactorsOf(run);
  let order = { epoch: -1, examples };

  return (number) => {
    const epoch = Math.floor((number - 1) / perEpoch);
    if (order.epoch !== epoch) order = { epoch, examples: shuffled(examples, seededRandom(seed, 1, epoch)) };
    // Batches of nearly one size, since a last small one would weigh its sentences more.
    const edge = (index: number) => Math.round((index * examples.length) / perEpoch);
    const index = (number - 1) % perEpoch;
    const random = seededRandom(seed, 2, number);
    const chosen = order.examples.slice(edge(index), edge(index + 1));

    const warmUp = Math.ceil(WARM_UP * total);
    const now = rate * Math.min(number / warmUp, (total + 1 - number) / (total + 1 - warmUp));
    return {
      ...labeller.batchOf(disguise ? chosen.map((example) => disguise(example, random)) : chosen),
      rates: { embedding: embedding * now, recurrent: recurrent * now, dense: dense * now, crf: crf * now },
      reduction: 'mean',
      number,
      seed,
      dropout,
      clip,
    };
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
