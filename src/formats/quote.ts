const MAX_LISTED = 30;

/** A piece of the user's text, short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text);
}

export function quoteAll(texts: readonly string[]): string {
  return texts.slice(0, MAX_LISTED).map(quote).join(', ') + (texts.length > MAX_LISTED ? ', …' : '');
}

/** Blank ones keep their number, and are not listed. */
export function numbered(texts: readonly string[]): string {
  const items = texts.flatMap((text, i) => (text ? `${i + 1} ${quote(text)}` : []));
  return items.slice(0, MAX_LISTED).join(', ') + (items.length > MAX_LISTED ? ', …' : '');
}

export function numberedColumns({ headings, examples }: Record<'headings' | 'examples', string[]>): string {
  return numbered(headings.map((heading, i) => heading || examples[i]!));
}
