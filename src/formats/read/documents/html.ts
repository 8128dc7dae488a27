import { Parser } from 'htmlparser2';
import type { Passage } from '../../../document/passage.ts';
import { codePointLength } from '../../../text/offsets.ts';
import { problems } from '../../problems.ts';
import { checkRecordLength } from '../limits.ts';
import type { ReadContext } from '../options.ts';
import { type LineParser, paragraphPassages } from '../text-lines.ts';
import { gapBetween } from './wrapping.ts';

const NEVER_SHOWN = /^(script|style|template|title|noscript|iframe|datalist|desc|metadata|rt|rp)$/;
const BLOCK =
  /^(address|article|aside|blockquote|body|br|button|caption|center|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure|footer|form|h[1-6]|header|hr|legend|li|main|menu|nav|ol|option|p|pre|section|select|summary|table|td|text|textarea|th|tr|ul)$/;
const HIDING_STYLE = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)/i;
const KEEPING_STYLE = /white-space\s*:\s*(pre|break-spaces)/i;
const MAX_DEPTH = 10_000;

/** How an element's text is shown. */
type Display = 'collapsed' | 'preformatted' | 'hidden' | 'never';

/** A page's visible text, with a passage for each block. Style sheets are not applied. */
export function htmlParser({ file, options, notify }: ReadContext): LineParser {
  const passages: Passage[] = [];
  const displays: Display[] = ['collapsed']; // of the open elements
  let block = '';
  let [line, blockLine] = [1, 1];
  let hiddenCharacters = 0;
  let images = 0;
  let lengthSinceTag = 0;

  function endBlock(): void {
    const text = collapse(block).trim();
    if (text) passages.push(...paragraphPassages(text, { file, line: blockLine }));
    block = '';
  }

  function displayOf(name: string, { style = '', hidden }: Record<string, string>): Display {
    const inherited = displays.at(-1)!;
    if (inherited === 'never' || NEVER_SHOWN.test(name)) return 'never';
    if (inherited === 'hidden' || (!options.keepHidden && (hidden !== undefined || HIDING_STYLE.test(style))))
      return 'hidden';
    return name === 'pre' || name === 'textarea' || KEEPING_STYLE.test(style) ? 'preformatted' : inherited;
  }

  const isShown = (display = displays.at(-1)) => display === 'collapsed' || display === 'preformatted';
  const parser = new Parser({
    onopentagname: () => displays.push(displays.at(-1)!),
    onopentag(name, attributes) {
      if (displays.length > MAX_DEPTH) {
        throw problems.error(
          'damaged',
          { kind: 'HTML', cause: `it nests more than ${MAX_DEPTH} elements` },
          { file, line },
        );
      }
      lengthSinceTag = 0;
      displays[displays.length - 1] = displayOf(name, attributes);
      if (isShown() && BLOCK.test(name)) endBlock();
      if (isShown() && name === 'img') images++;
    },
    ontext(text) {
      if (displays.at(-1) === 'hidden') hiddenCharacters += codePointLength(text.trim());
      if (!isShown()) return;
      (displays.at(-1) === 'preformatted' ? text.split('\n') : [text]).forEach((part, i) => {
        if (i > 0) endBlock();
        if (!block && !part.trim()) return;
        if (!block) blockLine = line;
        checkRecordLength((block += part).length, { file, line: blockLine });
      });
    },
    onclosetag(name) {
      if (displays.length > 1 && isShown(displays.pop()) && BLOCK.test(name)) endBlock();
    },
  });

  return {
    push({ text, end, number }) {
      line = number;
      checkRecordLength((lengthSinceTag += text.length + 1), { file, line });
      parser.write(end ? `${text}\n` : text);
      return passages.splice(0);
    },
    end() {
      parser.end();
      endBlock();
      if (images > 0) notify(problems.notice('skipped', { parts: { images } }, { file }));
      if (hiddenCharacters > 0) notify(problems.notice('hiddenText', { count: hiddenCharacters }, { file }));
      return passages.splice(0);
    },
  };
}

/** White space as CSS collapses it. A line break between two Chinese characters leaves no gap. */
function collapse(text: string): string {
  return text.replace(/[ \t\n\f]+/g, (space, at: number) =>
    space.includes('\n') ? gapBetween(text[at - 1], text[at + space.length]) : ' ',
  );
}
