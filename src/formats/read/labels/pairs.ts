import type { Passage } from '../../../document/passage.ts';
import { codePointSlicer } from '../../../text/offsets.ts';
import { problems } from '../../problems.ts';
import { collectBytes, openBytes } from '../bytes.ts';
import { decodeText } from '../decode.ts';
import type { ReadContext, Source } from '../options.ts';
import { readLines } from '../text-lines.ts';
import { createSpanPlacer, squeezed } from './offsets.ts';
import { recordReader } from './records.ts';
import type { FoundSpan } from './shapes.ts';
import { isTagLine } from './tag-lines.ts';
import { labelledPassage, showsScheme, splitTags } from './tags.ts';

/** brat's id, then its type and offsets, then its text. */
const TEXT_BOUND = /^T\d+\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s+(.*))?$/;
const OTHER_ANNOTATION = /^([REAMN#]\d*|\*)\s/;

const isStandoff = (sample: string[]) => sample.some((line) => TEXT_BOUND.test(line));

/** Whether a file that starts with these lines holds labels for a text that is elsewhere. */
export function holdsOnlyLabels(sample: string[]): boolean {
  return (
    isStandoff(sample.slice(0, 20)) || (sample.every(isTagLine) && showsScheme(sample.flatMap(splitTags)))
  );
}

async function isLabelFile(source: Source, encoding?: string): Promise<boolean> {
  if (/\.ann$/i.test(source.name)) return true;
  try {
    for await (const lines of readLines(await openBytes(source), source.name, encoding)) {
      const sample = lines.map(({ text }) => text).filter((text) => text.trim());
      if (sample.length > 0) return holdsOnlyLabels(sample);
    }
  } catch {
    // Reading it in earnest reports why it is not text.
  }
  return false;
}

const TEXT_WORDS = 'txt text texts content words tokens chars sent sentences source src input in data'.split(
  ' ',
);
const TAG_WORDS = 'tags tag labels label target tgt output out'.split(' ');

/** The paths that the other half of a pair could have, as `a.ann` for `a.txt` or `dev.tags` for `dev.words`. */
export function partnerPaths(path: string): string[] {
  const inName = (word: string) => new RegExp(`(?<![a-z])${word}(?![a-z])(?=[^/\\\\]*$)`, 'i');
  const swapped = (from: string[], to: string[]) =>
    from.flatMap((word) =>
      inName(word).test(path) ? to.map((other) => path.replace(inName(word), other)) : [],
    );
  if (/\.ann$/i.test(path)) return [path.replace(/ann$/i, 'txt')];
  return [
    path.replace(/\.txt$/i, '.ann'),
    ...swapped(TEXT_WORDS, TAG_WORDS),
    ...swapped(TAG_WORDS, TEXT_WORDS),
  ].filter((other) => other !== path);
}

/**
 * Gives each file that holds only labels to the file with their text: the one that is named as its partner, or else
 * the only other one. The sources are read twice.
 */
export async function pairSources(sources: Source[], encoding?: string): Promise<Source[]> {
  if (sources.length < 2) return sources;
  const labelFiles = new Set<Source>();
  for (const source of sources) if (await isLabelFile(source, encoding)) labelFiles.add(source);
  const texts = new Map(
    sources.filter((source) => !labelFiles.has(source)).map((source) => [source.name, source]),
  );
  const labelsOf = new Map<Source, Source>();
  for (const labels of labelFiles) {
    const name = partnerPaths(labels.name).find((name) => texts.has(name));
    const text = sources.length === 2 ? [...texts.values()][0] : texts.get(name ?? '');
    if (text && !labelsOf.has(text)) labelsOf.set(text, labels);
  }
  const paired = new Set(labelsOf.values());
  return sources
    .filter((source) => !paired.has(source))
    .map((source) => (labelsOf.has(source) ? { ...source, labels: labelsOf.get(source) } : source));
}

/** A text with the labels that a second file holds. */
export async function readPair(source: Source, labels: Source, context: ReadContext): Promise<Passage[]> {
  const { file, options } = context;
  const read = async (part: Source) =>
    decodeText(await collectBytes((await openBytes(part)).chunks, part.name), part.name, options.encoding);
  const numberedLines = (text: string) =>
    text
      .split(/\r{0,2}\n|\r/)
      .map((text, i) => ({ text, line: i + 1 }))
      .filter(({ text }) => text.trim());
  const text = await read(source);
  const labelLines = numberedLines(await read(labels));
  if (/\.ann$/i.test(labels.name) || isStandoff(labelLines.map(({ text }) => text)))
    return [readStandoff(text, labelLines, labels.name, context)];

  const lines = numberedLines(text);
  if (lines.length !== labelLines.length) {
    throw problems.error(
      'unequalLines',
      { lines: lines.length, tagLines: labelLines.length, tagFile: labels.name },
      { file },
    );
  }
  const records = recordReader(context);
  return lines.flatMap(({ text, line }, i) => {
    const tags = labelLines[i]!;
    if (!isTagLine(tags.text))
      throw problems.error('expectedTags', { found: tags.text }, { file: labels.name, line: tags.line });
    return records.push({ text, tags: splitTags(tags.text) }, { file, line });
  });
}

function readStandoff(
  whole: string,
  annotations: { text: string; line: number }[],
  file: string,
  context: ReadContext,
): Passage {
  const spans: FoundSpan[] = [];
  const broken: number[] = [];
  for (const { text, line } of annotations) {
    const [, type, offsets, name] = TEXT_BOUND.exec(text) ?? [];
    if (!type || !offsets) {
      if (OTHER_ANNOTATION.test(text)) continue;
      throw problems.error('expectedAnnotation', { found: text }, { file, line });
    }
    const edges = offsets.split(/[ ;]/).map(Number);
    // brat cuts a span at each line break, so fragments that nearly touch are one.
    if (edges.some((edge, i) => i > 0 && i % 2 === 0 && edge - edges[i - 1]! > 1)) broken.push(line);
    else spans.push({ start: edges[0], end: edges.at(-1), type, name });
  }
  if (broken.length > 0)
    context.notify(problems.notice('brokenSpans', { count: broken.length }, { file, line: broken[0] }));

  // The offsets may have been counted with other line ends than the text now has, or with its byte order mark.
  const versions = [whole, whole.replace(/\r?\n/g, whole.includes('\r\n') ? '\n' : '\r\n'), `\ufeff${whole}`];
  function fits(text: string): boolean {
    const slice = codePointSlicer(text);
    return spans.every(
      ({ start, end, name }) => name === undefined || squeezed(slice(start!, end!)) === squeezed(name),
    );
  }
  const text = (versions.find(fits) ?? whole).trimEnd();
  const labels = createSpanPlacer(context)(spans, { text }, { file });
  return labelledPassage(text, labels, { file: context.file, line: 1 }, context);
}
