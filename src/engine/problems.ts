import { defineProblems } from '../errors.ts';

export const english = {
  overflow: ({ score }: { score: number }) =>
    `The model's scores overflow (${score}): its weights are too large.`,
  noPath: () => "The model's transitions forbid every path through a sentence.",
  tooLongToExplain: ({ count, limit }: { count: number; limit: number }) =>
    `A lattice takes at most ${limit} tokens, got ${count}. Explain one sentence at a time.`,
  nbest: ({ got, limit }: { got: string; limit: number }) => `Expected nbest from 1 to ${limit}, got ${got}.`,
  pinAgainstOverride: () =>
    'The pins contradict a correction, a dictionary entry or a pattern in this sentence.',
};

export const problems = defineProblems('engine', english);
