import type { Writer, WriterOptions } from './writer.ts';

/** Spacing, width and letter case do not make a name another one. */
function spelling(character: string): string {
  if (character >= '一' && character <= '鿿') return character;
  return /[\s\p{Cf}]/u.test(character) ? '' : character.normalize('NFKC').toLowerCase();
}

/** The names found so far, each with its placeholder. */
class Names {
  private readonly placeholders = new Map<string, string>();
  private readonly prefixes = new Set<string>();
  private readonly counts = new Map<string, number>();

  /** Returns whether the name is long enough to be looked for everywhere: 中 is also a common word. */
  add(name: string, type: string): boolean {
    const spellings = [...name].map(spelling).filter(Boolean);
    const key = spellings.join('');
    if (!this.placeholders.has(key)) {
      this.counts.set(type, (this.counts.get(type) ?? 0) + 1);
      this.placeholders.set(key, `[${type}${this.counts.get(type)}]`);
      let prefix = '';
      for (const part of spellings) this.prefixes.add((prefix += part));
    }
    return spellings.length > 1;
  }

  /** `short` holds the positions where a name of one character was found. */
  mask(text: string, short: readonly number[] = []): string {
    const characters = [...text];
    const spellings = characters.map(spelling);
    const found = new Set(short);
    let masked = '';
    let covered = 0; // the characters before this are behind a placeholder
    for (let start = 0; start < characters.length; start++) {
      let key = '';
      let longest: { end: number; placeholder: string } | undefined;
      for (let at = start; spellings[start] && at < characters.length; at++) {
        if (!this.prefixes.has((key += spellings[at]))) break;
        const placeholder = spellings[at] && (at > start || found.has(at)) && this.placeholders.get(key);
        if (placeholder) longest = { end: at + 1, placeholder };
      }
      // Two names that overlap both go, or the rest of the second would show.
      if (longest && longest.end > covered) {
        masked += longest.placeholder;
        covered = longest.end;
      } else if (start >= covered) masked += characters[start];
    }
    return masked;
  }
}

/**
 * The text with a placeholder, such as [PER1], for every occurrence of a found name, tagged there or not.
 * A name may first be found on the last line, so nothing is written until the end.
 */
export function maskedWriter(): Writer {
  const names = new Names();
  const passages: { text: string; short?: number[] }[] = [];
  return {
    write({ text, entities }) {
      const short = entities
        .filter((entity) => !names.add(entity.text, entity.type))
        .map(({ start }) => start);
      passages.push(short.length > 0 ? { text, short } : { text });
      return [];
    },
    *end() {
      for (const { text, short } of passages) yield `${names.mask(text, short)}\n`;
    },
  };
}

/** What a masked copy can be trusted for. */
export function maskingCaveat({ name, card }: WriterOptions['model']): string {
  const recall =
    typeof card?.recall === 'number'
      ? `${name} finds ${(card.recall * 100).toFixed(1)}% of the names in ${card.measuredOn ?? 'its test set'} (its recall), and may find fewer in other text`
      : `${name} has no measured recall`;
  return `Read the masked copy before you share it: ${recall}. Phone and ID numbers are not covered.`;
}
