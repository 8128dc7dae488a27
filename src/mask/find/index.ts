import type { TaggingOptions } from '../../document/options.ts';
import type { SentenceTagger } from '../../document/pipeline.ts';
import { classicType } from '../../text/name-types.ts';
import { NameIndex } from '../../text/names.ts';
import { toUtf16 } from '../../text/offsets.ts';
import type { Range } from '../../text/ranges.ts';
import type { Section } from '../section.ts';
import { inModelTerms } from '../types.ts';
import { findDetails } from './details.ts';
import { type Finding, LIKELY, SURE } from './finding.ts';
import { type Control, findWithModel, type ModelFindings } from './model.ts';
import { findPeople, withRolesWeighed } from './people.ts';

/** What was found in each text, so that a text that recurs, in this batch or the next, is read once. */
export type FindingsCache = Map<string | Section, Finding[]>;

/** Everything that may be masked in each section, of every type. */
export async function findInSections(
  tagger: SentenceTagger,
  sections: readonly Section[],
  options: TaggingOptions,
  { cache = new Map(), ...control }: Control & { cache?: FindingsCache },
): Promise<Map<Section, Finding[]>> {
  const keyOf = (section: Section): string | Section =>
    section.corrections?.length ? section : section.text;
  const read = sections.filter(({ scrutiny }) => scrutiny === 'prose' || scrutiny === 'label');
  const unread = [...new Map(read.map((section) => [keyOf(section), section]))].filter(
    ([key]) => !cache.has(key),
  );
  const texts = unread.map(([, section]) => (/\p{L}/u.test(section.text) ? section : { text: '' }));
  const byModel = await findWithModel(tagger, texts, options, control);

  const forbidden = new NameIndex<true>();
  for (const { text, type } of options.dictionary ?? []) if (type === null) forbidden.set(text, true);
  const inTerms = (finding: Finding): Finding => ({
    ...finding,
    type: inModelTerms(finding.type, tagger.info.types),
  });
  unread.forEach(([key, section], i) => {
    const { text, corrections = [] } = section;
    const rejected = toUtf16(text, [
      ...corrections.filter(({ type }) => type === null),
      ...forbidden.find(text),
    ]);
    const isRejected = coverageOf(text, rejected);
    const findings = combine(text, byModel[i]!).filter(
      (finding) => finding.source === 'user' || !isRejected(finding),
    );
    cache.set(key, findings.map(inTerms));
  });

  return new Map(
    sections.map((section) => {
      const { text, scrutiny, known = [] } = section;
      const found = scrutiny === 'prose' || scrutiny === 'label' ? cache.get(keyOf(section))! : [];
      const kept = scrutiny === 'label' ? found.filter((finding) => isSureInLabel(text, finding)) : found;
      const names = known.map((name) => inTerms({ ...name, probability: 1, source: 'known' }));
      return [section, names.length > 0 ? [...kept, ...names] : kept];
    }),
  );
}

/** A test of whether every visible character of a range lies in one of `ranges`. */
function coverageOf(text: string, ranges: readonly Range[]): (range: Range) => boolean {
  if (ranges.length === 0) return () => false;
  const covered = new Uint8Array(text.length);
  for (const { start, end } of ranges) covered.fill(1, start, end);
  return ({ start, end }) =>
    covered.subarray(start, end).every((flag, i) => flag || !text[start + i]!.trim());
}

function combine(text: string, model: ModelFindings): Finding[] {
  const details = findDetails(text);
  const people = findPeople(text);
  const ruleEnds = new Map(people.map(({ start, end }) => [start, end]));
  // The rules know better than the model which digits belong to 王某1.
  const isOverruled = ({ start, end, source }: Finding): boolean =>
    source === 'model' && ruleEnds.has(start) && /^\d+$/.test(text.slice(ruleEnds.get(start), end));
  const weighed = (findings: Finding[]): Finding[] =>
    findings
      .filter((finding) => !isOverruled(finding))
      .map((finding) => (classicType(finding.type) === 'PER' ? withRolesWeighed(text, finding) : finding));

  const byLine = [...details.byLine, ...people, ...weighed(model.byLine)];
  if (details.joined.length + model.joined.length === 0) return byLine;
  // A list of names or numbers, read as one line, adds nothing to what its lines gave.
  const isLikely = coverageOf(
    text,
    byLine.filter(({ probability }) => probability >= LIKELY),
  );
  const isSure = coverageOf(
    text,
    byLine.filter(({ probability }) => probability >= SURE),
  );
  const isDetail = coverageOf(
    text,
    details.byLine.filter(({ type }) => type !== 'CARD'),
  );
  const crosses = ({ start, end }: Range): boolean => /[\r\n]/.test(text.slice(start, end));
  const joinedNames = weighed(model.joined).filter((finding) =>
    crosses(finding) && finding.probability >= SURE
      ? !isSure(finding) || isShort(text, finding)
      : !isLikely(finding),
  );
  const joinedDetails = details.joined.filter((finding) => !isDetail(finding));
  return [...byLine, ...joinedNames, ...joinedDetails];
}

/** Too short to be two names. */
const isShort = (text: string, { start, end }: Range): boolean =>
  text.slice(start, end).replace(/\s/g, '').length < 4;

/** Labels are full of codes, time stamps and English words, which the model and the patterns take for more. */
function isSureInLabel(
  text: string,
  { start, end, type, probability, source, value = '' }: Finding,
): boolean {
  if (source === 'pattern') return type !== 'CARD' || value.length >= 15;
  return source === 'user' || (probability >= SURE && /\p{sc=Han}./u.test(text.slice(start, end)));
}
