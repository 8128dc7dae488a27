import type { Numbered } from './lines.ts';

type Line = Numbered<{ text: string }>;

const STARTS_PARAGRAPH = /^(\s*$|[\t\u3000]| {2})/;
const ENDS_SENTENCE = /[。｡！？!?][”’」』）)】》]*\s*$/;
/** Bounds what is held back when no sentence ever ends. */
const MAX_LENGTH = 100_000;

/**
 * Gathers wrapped lines, with their line breaks, until one ends a sentence or a paragraph.
 * The call without lines gives what is left.
 */
export function createLineJoiner(): (lines?: Line[]) => Line[] {
  let open: Line | undefined;
  return (lines) => {
    const joined: Line[] = [];
    const close = () => {
      if (open) joined.push(open);
      open = undefined;
    };
    for (const { text, line } of lines ?? []) {
      if (STARTS_PARAGRAPH.test(text)) close();
      open = open ? { text: `${open.text}\n${text}`, line: open.line } : { text, line };
      if (!text.trim() || ENDS_SENTENCE.test(text) || open.text.length > MAX_LENGTH) close();
    }
    if (!lines) close();
    return joined;
  };
}
