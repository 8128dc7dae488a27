import type { Wordings } from '../../errors.ts';

export default {
  noTags: () => 'Use --tags A,B,…',
  notText: () => 'Use --encoding.',
  shortVocabulary: ({ name }: { name: string }) => `If it is the right one, say so with --vocabulary ${name}`,
} satisfies Wordings;
