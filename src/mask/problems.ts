import { defineProblems, type Wordings } from '../errors.ts';

type Unchecked = Record<'pictures' | 'files' | 'pivotTables', number>;

function listOf({ pictures, files, pivotTables }: Unchecked): string {
  const counts = [
    [pictures, 'picture'],
    [files, 'embedded file'],
    [pivotTables, 'pivot table'],
  ] as const;
  return counts
    .flatMap(([count, noun]) => (count > 0 ? `${count} ${noun}${count > 1 ? 's' : ''}` : []))
    .join(', ');
}

export const english = {
  tagsEveryWord: ({ model }: { model: string }) =>
    `${model} tags every word. Mask with a model that finds names.`,
  unknownType: ({ type, types }: { type: string; types: string[] }) =>
    `There is no type ${type} to mask. The types are ${types.join(', ')}.`,
  noSuchColumn: ({ column, columns }: { column: string; columns: string[] }) =>
    `No table has a column ${column}.${columns.length > 0 ? ` The columns are ${columns.join(', ')}.` : ''}`,
  encodedMail: () => 'this is a mail or a web archive, whose text is encoded. Save it as text or PDF.',
  packageTooLarge: ({ megabytes }: { megabytes: number }) =>
    `its text and markup come to over ${megabytes} MB, too much to mask. Split it, or save a sheet as CSV.`,
  batchTooLarge: ({ characters, cells }: { characters: number; cells: number }) =>
    `Up to ${characters / 1e6} million characters and ${cells / 1e6} million cells can be masked at a time. Mask fewer files, or split them.`,
  failed: ({ cause }: { cause: string }) => `it cannot be masked: ${cause}.`,
  survivor: ({ name, where }: { name: string; where: string }) =>
    `${name} is still in the copy${where && `, in ${where}`}, so no copy was made. Take it out of the original.`,
  textCopy: () => 'its copy is plain text, without the layout or the pictures.',
  keptColumns: ({ columns }: { columns: string[] }) => `these columns are not masked: ${columns.join(', ')}.`,
  uncheckedRemoved: (counts: Unchecked) => `removed what cannot be checked for names: ${listOf(counts)}.`,
  uncheckedKept: (counts: Unchecked) => `kept what cannot be checked for names: ${listOf(counts)}.`,
  notAKey: () => 'this is not a key: it has no columns headed placeholder and name.',
  halfARow: () => 'a row of the key needs both a placeholder and a name.',
  twoNames: ({ placeholder }: { placeholder: string }) => `the key gives ${placeholder} two names.`,
} satisfies Wordings;

export const problems = defineProblems('mask', english);
