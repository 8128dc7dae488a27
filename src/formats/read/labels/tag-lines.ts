import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import type { Line, LineParser } from '../text-lines.ts';
import { recordReader } from './records.ts';
import { isSchemeTag, mostly, showsScheme, splitTags } from './tags.ts';

export const isTagLine = (line: string): boolean => splitTags(line).every(isSchemeTag);

export function looksLikeTagLines(sample: string[]): boolean {
  const [texts, tags] = [0, 1].map((parity) => sample.filter((_, i) => i % 2 === parity)) as [
    string[],
    string[],
  ];
  return mostly(tags, isTagLine) && !mostly(texts, isTagLine) && showsScheme(tags.flatMap(splitTags));
}

/** A line of text, and below it a line with a tag for each of its characters or words. */
export function tagLineParser(context: ReadContext): LineParser {
  const { file } = context;
  const records = recordReader(context);
  let above: Line | undefined;
  return {
    push(line) {
      if (!line.text.trim()) return [];
      const text = above;
      above = text ? undefined : line;
      if (!text) return [];
      if (!isTagLine(line.text))
        throw problems.error('expectedTags', { found: line.text }, { file, line: line.number });
      return records.push({ text: text.text, tags: splitTags(line.text) }, { file, line: text.number });
    },
    end() {
      if (above) throw problems.error('expectedTags', { found: '' }, { file, line: above.number + 1 });
      return records.end();
    },
  };
}
