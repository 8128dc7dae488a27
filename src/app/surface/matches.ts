// CodeMirror's own search holds the page until it finds a match, which in a long text can take seconds.
import type { SearchQuery } from '@codemirror/search';
import type { Text } from '@codemirror/state';
import { pacer } from '../document/pacing.ts';

const STRETCH = 20_000;

export interface Match {
  from: number;
  to: number;
}

/** Those that start between two positions. */
function matchesIn(query: SearchQuery, text: Text, from: number, to: number): Match[] {
  const lineEnd = query.regexp ? text.lineAt(to).to : to;
  const end = Math.min(text.length, lineEnd + 2 * query.search.length, to + STRETCH);
  const cursor = query.getCursor(text, from, end);
  const matches: Match[] = [];
  for (let match; !(match = cursor.next()).done && match.value.from < to;)
    matches.push({ from: match.value.from, to: match.value.to });
  return matches;
}

/** The matches that start between two positions, a stretch at a time, with pauses for the page. */
export async function* matchesBetween(
  query: SearchQuery,
  text: Text,
  from: number,
  to: number,
): AsyncGenerator<Match[]> {
  for (const pause = pacer(); from < to; await pause()) {
    const matches = matchesIn(query, text, from, Math.min(to, from + STRETCH));
    from = Math.max(from + STRETCH, matches.at(-1)?.to ?? 0);
    yield matches;
  }
}

async function* matchesBackwards(
  query: SearchQuery,
  text: Text,
  from: number,
  to: number,
): AsyncGenerator<Match[]> {
  for (const pause = pacer(); from < to; to -= STRETCH, await pause())
    yield matchesIn(query, text, Math.max(from, to - STRETCH), to).reverse();
}

/** The matches in the order that a search from `selected` meets them, around the text's end. */
export async function* matchesFrom(
  query: SearchQuery,
  text: Text,
  selected: Match,
  direction: 'next' | 'previous',
): AsyncGenerator<Match[]> {
  if (direction === 'next') {
    yield* matchesBetween(query, text, selected.to, text.length);
    yield* matchesBetween(query, text, 0, selected.to);
  } else {
    yield* matchesBackwards(query, text, 0, selected.from);
    yield* matchesBackwards(query, text, selected.from, text.length);
  }
}
