import type { Passage } from '../../../document/passage.ts';
import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import type { Line, LineParser } from '../text-lines.ts';

const TIMING = /^\s*(\d+:)?\d\d?:\d\d([,.]\d+)?\s*-->\s*\d/;
const SCRIPT_HEADING = /^\[(Script Info|Events)\]/i;
/** SubStation's text is the last of ten fields. */
const DIALOGUE = /^Dialogue:(?:[^,]*,){9}(.*)$/;
const STYLING = /<rt>[^<]*<\/rt>|<\/?([biuvc]|font|lang|ruby)([ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;
const ESCAPES: Record<string, string> = { amp: '&', lt: '<', gt: '>', nbsp: ' ', lrm: '', rlm: '' };

export function looksLikeSubtitles([first = '', second = '']: string[]): boolean {
  return (
    /^WEBVTT\b/.test(first) ||
    SCRIPT_HEADING.test(first) ||
    (/^\d+$/.test(first.trim()) && TIMING.test(second))
  );
}

/** The spoken lines of SubRip, WebVTT or SubStation Alpha, without their numbers, times and styling. */
export function subtitleParser(sample: string[], { file }: ReadContext): LineParser {
  const isSubStation = sample.some((line) => SCRIPT_HEADING.test(line));
  if (
    !isSubStation &&
    sample.length > 0 &&
    !looksLikeSubtitles(sample) &&
    !sample.some((line) => TIMING.test(line))
  ) {
    throw problems.error('notInFormat', { format: 'subtitles' }, { file });
  }

  function spoken({ text, number }: Pick<Line, 'text' | 'number'>): Passage[] {
    const shown = text
      .replace(STYLING, '')
      .replace(/&(amp|lt|gt|nbsp|lrm|rlm);/g, (_, name) => ESCAPES[name]!)
      .trim();
    return shown ? [{ text: shown, lineEnd: '\n', origin: { file, line: number }, standalone: false }] : [];
  }

  if (isSubStation) {
    return {
      push({ text, number }) {
        const dialogue = DIALOGUE.exec(text)?.[1] ?? '';
        if (/\{[^{}]*\\p[1-9]/.test(dialogue)) return []; // a drawing
        return dialogue
          .replaceAll('\\h', ' ')
          .split(/\\n/i)
          .flatMap((text) => spoken({ text, number }));
      },
    };
  }

  let held: Line | undefined; // a cue's number or name, if a timing follows it
  let block: 'none' | 'cue' | 'remark' = 'none';
  function release(): Passage[] {
    const passages = held ? spoken(held) : [];
    held = undefined;
    return passages;
  }
  return {
    push(line) {
      if (TIMING.test(line.text)) {
        [held, block] = [undefined, 'cue'];
        return [];
      }
      const passages = release();
      if (!line.text.trim()) block = 'none';
      else if (block === 'none' && /^(WEBVTT|NOTE|STYLE|REGION)\b/.test(line.text)) block = 'remark';
      else if (block === 'remark') return passages;
      else if (block === 'none' || /^\s*\d+\s*$/.test(line.text)) held = line;
      else passages.push(...spoken(line));
      return passages;
    },
    end: release,
  };
}
