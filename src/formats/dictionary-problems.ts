import { defineProblems, type Wordings } from '../errors.ts';

type Name = { name: string };

export const DICTIONARY_WORDINGS = {
  noType: ({ name }: Name) =>
    `"${name}" has no type. Put a tab or a comma and its type after it, or O to forbid it`,
  longName: ({ length }: { length: number }) => `the name is over ${length} characters long`,
  columns: ({ count }: { count: number }) => `expected a name and a type, got ${count} columns`,
  typeFirst: () => 'expected the name first, and then its type',
  badType: ({ type }: { type: string }) => `"${type}" is not a type's name`,
  otherType: ({ line }: { line: number }) => `line ${line} gives this name another type`,
  header: ({ text }: { text: string }) => `passed over the header "${text}"`,
  notes: () => 'the columns after the type are passed over as notes',
  frequency: ({ name, number }: Name & { number: string }) =>
    `${number} is taken for the frequency of "${name}", as in jieba. If it belongs to the name, put a tab before the type`,
} satisfies Wordings;

/** Apart from the other formats' problems, since a dictionary is read wherever text is tagged. */
export const problems = defineProblems('dictionary', DICTIONARY_WORDINGS);
