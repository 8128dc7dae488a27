import { LIMITS } from '../model/model.ts';
import { problems } from './problems.ts';

/** How a run learns. */
export interface Settings {
  epochs: number;
  /** Sentences a step. */
  batchSize: number;
  /** Adam's peak rate for the LSTM and dense layers. */
  rate: number;
  dropout: number;
  clip: number;
  seed: number;
}

export const SCHEMES = ['bio', 'bioes'] as const;

/** The shape of a model that starts from scratch. */
export interface Architecture {
  /** The width of a character's vector. */
  embedding: number;
  /** In each direction. */
  units: number;
  layers: number;
  /** How many of the most frequent characters get a vector of their own. */
  vocabulary: number;
  /** For entities. Words always take B, M, E and S. */
  scheme: (typeof SCHEMES)[number];
}

export const DEFAULT_ARCHITECTURE: Architecture = {
  embedding: 100,
  units: 128,
  layers: 1,
  vocabulary: 5000,
  scheme: 'bio',
};

const clamp = (value: number, least: number, most: number): number =>
  Math.min(most, Math.max(least, Math.round(value)));

/** A small corpus gets smaller batches and more epochs, so that it too takes enough steps. */
export function defaultSettings(sentences: number, fineTuning: boolean): Settings {
  const batchSize = clamp(sentences / 240, 4, 32);
  const stepsPerEpoch = Math.ceil(sentences / batchSize);
  const common = { batchSize, clip: 5, seed: 1 };
  if (fineTuning) {
    return { ...common, epochs: clamp(600 / stepsPerEpoch, 3, 12), rate: 0.001, dropout: 0.1 };
  }
  const pace = sentences < 10_000 ? { rate: 0.01, dropout: 0.4 } : { rate: 0.002, dropout: 0.3 };
  return { ...common, epochs: clamp(2000 / stepsPerEpoch, 8, 20), ...pace };
}

const FEWEST_STEPS_AN_EPOCH = 10;

/** A handful of sentences is gone through several times an epoch, since each step also brings new other text. */
export function passesAnEpoch(sentences: number, { batchSize }: Settings): number {
  return Math.ceil(FEWEST_STEPS_AN_EPOCH / Math.ceil(sentences / batchSize));
}

/** The rate to try after a run diverged. */
export function lowerRate({ rate }: Settings): number {
  return Number(Math.min(rate / 10, 0.005).toPrecision(2));
}

export type NumericOption = Exclude<keyof (Settings & Architecture), 'scheme'>;

export const RANGES: Record<NumericOption, { min: number; max: number; whole: boolean }> = {
  epochs: { min: 1, max: 1000, whole: true },
  batchSize: { min: 1, max: 256, whole: true },
  rate: { min: 1e-8, max: 1e6, whole: false },
  dropout: { min: 0, max: 0.95, whole: false },
  clip: { min: 1e-6, max: 1e9, whole: false },
  seed: { min: 0, max: 2 ** 32 - 1, whole: true },
  embedding: { min: 1, max: 1024, whole: true },
  units: { min: 1, max: LIMITS.units, whole: true },
  layers: { min: 1, max: LIMITS.layers, whole: true },
  vocabulary: { min: 1, max: 100_000, whole: true },
};

/** What is wrong with a value, if anything. */
export function rangeProblem(option: NumericOption, value: number): string | undefined {
  const { min, max, whole } = RANGES[option];
  if (value >= min && value <= max && (!whole || Number.isInteger(value))) return undefined;
  return `Expected a ${whole ? 'whole ' : ''}number from ${min} to ${max}.`;
}

/** `defaults`, with the values that `chosen` gives for them. */
export function withChoices<Values extends Settings | Architecture>(
  defaults: Values,
  chosen: Partial<Values>,
): Values {
  const values = { ...defaults };
  for (const option in values) {
    const value = (values[option] = chosen[option] ?? defaults[option]);
    if (typeof value === 'number' && rangeProblem(option as NumericOption, value)) {
      throw problems.error('outOfRange', { option, value, ...RANGES[option as NumericOption] });
    }
  }
  return values;
}
