import type { TaggingOptions } from '../../document/options.ts';
import type { SentenceTagger } from '../../document/pipeline.ts';
import { NameIndex } from '../../text/names.ts';
import { toUtf16 } from '../../text/offsets.ts';
import type { Section } from '../section.ts';
import { inModelTerms } from '../types.ts';
import { combine, coverageOf } from './combine.ts';
import { type Finding, isPerson, SURE } from './finding.ts';
import { type Control, findWithModel } from './model.ts';
import { hasCommonSurname, looksLikeName } from './people.ts';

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
      const kept = scrutiny === 'label' ? found.filter((finding) => countsInLabel(text, finding)) : found;
      if (known.length === 0) return [section, kept];
      // The heading knows the type better than the pattern does, and the pattern gives the value.
      const patterns = new Map(found.flatMap((finding) => (finding.value ? [[finding.start, finding]] : [])));
      const names = known.map((name): Finding => {
        const pattern = patterns.get(name.start);
        return inTerms({
          ...(pattern?.end === name.end ? pattern : { source: 'known' }),
          ...name,
          probability: 1,
        });
      });
      return [section, [...names, ...kept]];
    }),
  );
}

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

const isOneWord = (text: string): boolean => segmenter.segment(text).containing(0)!.segment === text;

/** Labels are full of codes, time stamps and English words, which the model and the patterns take for more. */
function countsInLabel(
  text: string,
  { start, end, type, probability, source, value = '' }: Finding,
): boolean {
  if (source === 'pattern') return type !== 'CARD' || value.length >= 15;
  const name = text.slice(start, end);
  const hasRareSurname = isPerson({ type }) && /^\p{sc=Han}{2,4}$/u.test(name) && !isOneWord(name);
  const least = hasCommonSurname(name) ? 0.1 : hasRareSurname ? 0.3 : looksLikeName(name) ? 0.5 : SURE;
  return source === 'user' || (/\p{sc=Han}./u.test(name) && probability >= least);
}
