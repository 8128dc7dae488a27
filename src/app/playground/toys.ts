import { spanProbability } from '../../crf/confidence.ts';
import { applyBias, pinCell } from '../../crf/bias.ts';
import { backward, forward, logPartition, marginals } from '../../crf/forward.ts';
import { bestPaths } from '../../crf/nbest.ts';
import { enforceScheme, parseScheme } from '../../crf/scheme.ts';
import { spansOf, type Span } from '../../crf/spans.ts';
import { viterbi } from '../../crf/viterbi.ts';
import { resolvePins } from '../../engine/pins.ts';
import type { ExplainOptions, Lattice } from '../../engine/types.ts';

/** A CRF small enough to check by hand, with its emissions given in place of an LSTM. */
export interface Toy {
  /** One character each, so that positions are offsets too. */
  tokens: string[]; // [positions]
  tags: string[];
  emissions: number[][]; // [positions, tags]
  transitions: number[][]; // [from, to]
  start: number[]; // [tags]
  end: number[]; // [tags]
  gold?: Span[];
}

export const TOYS = {
  // "Go to Beijing". The emissions miss 北, and the transitions bring it in.
  small: {
    tokens: [...'去北京'],
    tags: ['O', 'LOC'],
    emissions: [
      [1.2, 0.1],
      [0.9, 0.7],
      [0.2, 1.4],
    ],
    transitions: [
      [0.4, -0.2],
      [-0.3, 0.8],
    ],
    start: [0.3, 0],
    end: [0, 0.1],
  },
  // "Wang Fang has joined the League". The emissions put I-ORG after B-PER, and after O.
  large: {
    tokens: [...'王芳入团了'],
    tags: ['B-PER', 'I-PER', 'B-ORG', 'I-ORG', 'O'],
    emissions: [
      [1.5, 0.9, 0.1, 0.08, 0.05],
      [0.2, 0.8, 0.1, 1.1, 0.1],
      [0.1, 0.1, 0.05, 0.1, 1.6],
      [0.1, 0.05, 1, 1.2, 0.2],
      [0.1, 0.05, 0.1, 0.3, 1.4],
    ],
    transitions: [
      [-0.5, 1, -0.5, -4, 0.2],
      [-0.5, 0.4, -0.3, -4, 0.6],
      [-0.5, -4, -0.5, 0.7, 0.5],
      [-0.5, -4, -0.5, 0.4, 0.5],
      [0.5, -4, 0.6, -4, 0.4],
    ],
    start: [0.6, -4, 0.5, -4, 0.5],
    end: [0, 0.1, 0, 0.1, 0.3],
    gold: [
      { start: 0, end: 2, type: 'PER' },
      { start: 3, end: 4, type: 'ORG' },
    ],
  },
} satisfies Record<string, Toy>;

/** What `explain` gives for a model, worked out for a toy. */
export function explainToy(toy: Toy, { pins = [], nbest = 1, ...options }: ExplainOptions = {}): Lattice {
  const { tokens, tags, emissions } = toy;
  const scheme = parseScheme(tags);
  const { transitions, start, end } = options.enforceScheme ? enforceScheme(toy, scheme) : toy;
  const crf = { transitions, start, end };
  const pinned = new Float32Array(tokens.length * tags.length);
  for (const [position, tag] of resolvePins(pins, tokens.length, tags, crf))
    pinCell(pinned, tags.length, position, tag);
  const allowed = applyBias(emissions, pinned);
  const trellis = viterbi(allowed, crf);
  const tables = {
    forward: forward(allowed, crf),
    backward: backward(allowed, crf),
    marginals: marginals(allowed, crf),
  };
  const posterior = { forward: tables.forward.flat(), marginals: tables.marginals.flat() };
  const logZ = logPartition(emissions, crf);
  return {
    text: tokens.join(''),
    tokens: tokens.map((text, start) => ({ text, start, end: start + 1, unknown: false })),
    tags,
    ...crf,
    emissions,
    overrides: [],
    bias: emissions.map((row) => row.map(() => 0)),
    viterbi: trellis.scores,
    backPointers: trellis.backPointers,
    ...tables,
    logZ,
    pinCost: viterbi(emissions, crf).score - trellis.score,
    paths: bestPaths(trellis, crf, nbest).map(({ path, score }) => ({
      tags: path.map((tag) => tags[tag]!),
      score,
      probability: Math.exp(score - logZ),
      entities: spansOf(path, scheme).map((span) => ({
        ...span,
        text: tokens.slice(span.start, span.end).join(''),
        confidence: spanProbability(span, posterior, transitions, scheme),
        source: 'model',
      })),
    })),
  };
}
