import { defineProblems, type Wordings } from '../errors.ts';
import type { Pin } from './types.ts';

export const english = {
  overflow: ({ score }: { score: number }) =>
    `The model's scores overflow (${score}): its weights are too large.`,
  workerCrashed: ({ cause }: { cause: string }) => `The tagger's worker crashed: ${cause}.`,
  disposed: () => 'This tagger has been disposed.',
  noPath: () => "The model's transitions forbid every path through a sentence.",
  tooLongToExplain: ({ count, limit }: { count: number; limit: number }) =>
    `A lattice takes at most ${limit} tokens, got ${count}. Explain one sentence at a time.`,
  nbest: ({ got, limit }: { got: string; limit: number }) => `Expected nbest from 1 to ${limit}, got ${got}.`,
  pinAgainstOverride: () =>
    'The pins contradict a correction, a dictionary entry or a pattern in this sentence.',
  nothingAsked: ({ start, end }: { start: number; end: number }) =>
    `The model reads nothing from offset ${start} to ${end} of this sentence, so there is no reading to explain.`,
  questionTooLong: ({ limit }: { limit: number }) => `A name to explain has at most ${limit} tokens.`,
  unknownTag: ({ tag, tags }: { tag: string; tags: string[] }) =>
    `The model has no tag "${tag}". Its tags are ${tags.join(', ')}.`,
  pinOutside: ({ position, last }: { position: number; last: number }) =>
    `Expected a pin's position from 0 to ${last}, got ${position}.`,
  twoPins: ({ position, tags }: { position: number; tags: string[] }) =>
    `The pins contradict each other: position ${position} cannot be both ${tags.join(' and ')}.`,
  /** A missing pin stands for that end of the sentence. */
  noSteps({ from, to }: { from?: Pin; to?: Pin }) {
    const name = (pin: Pin | undefined, edge: string): string =>
      pin ? `${pin.tag} at position ${pin.position}` : `the ${edge} of the sentence`;
    const lead = from && to ? 'The pins contradict each other' : 'The pin cannot hold';
    return `${lead}: no allowed steps lead from ${name(from, 'start')} to ${name(to, 'end')}.`;
  },
  unknownType: ({ type, types }: { type: string; types: string[] }) =>
    `The model has no type "${type}". Its types are ${types.join(', ')}.`,
} satisfies Wordings;

export const problems = defineProblems('engine', english);
