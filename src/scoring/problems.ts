import { defineProblems, type Wordings } from '../errors.ts';

export const SCORING_WORDINGS = {
  notTypeMap: () => 'expected JSON that lists the spellings of each type, as in {"PER": ["nr", "name"]}',
  listedTwice: ({ source, earlier, target }: { source: string; earlier: string; target: string }) =>
    `"${source}" is listed under both ${earlier} and ${target}`,
  mapped: ({ renamed, dropped }: { renamed: string[]; dropped: string[] }) =>
    [
      renamed.length > 0 && `Types are matched by meaning: ${renamed.join(', ')}`,
      dropped.length > 0 && `These count as no entity: ${dropped.join(', ')}`,
    ]
      .filter(Boolean)
      .join('. '),
} satisfies Wordings;

export const problems = defineProblems('scoring', SCORING_WORDINGS);
