import { nameKey } from '../text/names.ts';

/** Language models and Markdown change a placeholder's brackets, width and spacing; a sheet's name has round ones. */
const BRACKETED = /\\?[[［【(（]([^[\]［］【】()（）\n]{1,40}?[\d０-９])\s?\\?[\]］】)）]/g;

const keyOf = (placeholder: string): string => nameKey(placeholder.replace(/[[\]\\]/g, ''));

/** Hands out [PER1], [PER2], …, passing over any that the texts or an earlier key already hold. */
export class Placeholders {
  private readonly counts = new Map<string, number>();

  constructor(private readonly taken: ReadonlySet<string>) {}

  next(type: string): string {
    for (;;) {
      this.counts.set(type, (this.counts.get(type) ?? 0) + 1);
      const placeholder = `[${spellingOf(type)}${this.counts.get(type)}]`;
      if (!isAmong(placeholder, this.taken)) return placeholder;
    }
  }
}

/** A type as it can stand in a file's name, a cell or a formula, and still be told from its number. */
function spellingOf(type: string): string {
  return type.replace(/[^\p{L}\p{N}_-]/gu, '_').replace(/\d$/, '$&_');
}

/** Whatever in the texts `unmask` could take for a placeholder. */
export function placeholdersIn(texts: Iterable<string>): Set<string> {
  const found = new Set<string>();
  for (const text of texts) for (const [, inner] of text.matchAll(BRACKETED)) found.add(keyOf(inner!));
  return found;
}

export const isAmong = (placeholder: string, found: ReadonlySet<string>): boolean =>
  found.has(keyOf(placeholder));

/** A function that rewrites the given placeholders in a text, however they are spelt, and nothing else. */
export function placeholderRewriter(
  substitutes: Iterable<[placeholder: string, substitute: string]>,
): (text: string) => string {
  const byKey = new Map(
    Array.from(substitutes, ([placeholder, substitute]) => [keyOf(placeholder), substitute]),
  );
  return (text) => text.replace(BRACKETED, (written, inner: string) => byKey.get(keyOf(inner)) ?? written);
}
