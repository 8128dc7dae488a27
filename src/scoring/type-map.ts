import * as v from 'valibot';
import { UNTYPED } from '../crf/scheme.ts';
import type { Problem } from '../errors.ts';
import { classicType, spellingAmong } from '../text/name-types.ts';
import { problems } from './problems.ts';
import type { Scores } from './score.ts';

/** From a type as a file or model spells it to the type it is scored as. Other types count as no entity. */
export type TypeMap = ReadonlyMap<string, string>;

const Groups = v.record(v.string(), v.union([v.string(), v.array(v.string())]));

/** Reads `{"PER": ["nr", "name"]}` or `{"nr": "PER"}`. A target stands for itself too, unless it is mapped. */
export function parseTypeMap(json: string, file: string): TypeMap {
  const groups = v.safeParse(v.pipe(v.string(), v.parseJson(), Groups), json);
  if (!groups.success || json.trimStart().startsWith('[')) {
    throw problems.error('notTypeMap', {}, { file });
  }
  const map = new Map<string, string>();
  for (const [key, value] of Object.entries(groups.output)) {
    const [target, sources] = typeof value === 'string' ? [value, [key]] : [key, value];
    for (const source of sources) {
      const earlier = map.get(source) ?? target;
      if (earlier !== target) throw problems.error('listedTwice', { source, earlier, target }, { file });
      map.set(source, target);
    }
  }
  for (const target of [...map.values()]) if (!map.has(target)) map.set(target, target);
  return map;
}

const COMMON_PART_OF_SPEECH = /^([nvwpudamq]|v[in]|ule|ude1|NN|VV|PU|NOUN|VERB|PUNCT)$/;

function arePartsOfSpeech(types: readonly string[]): boolean {
  const common = types.filter((type) => COMMON_PART_OF_SPEECH.test(type)).length;
  return common > 1 || (common === 1 && types.some((type) => /^n[rst]/.test(type) && classicType(type)));
}

/**
 * The map that applies unless the user gives one, or nothing if it would change nothing. It joins the spellings of
 * one type, such as `nr`, `nrf` and PER. Where only one side has parts of speech, those that are not names are dropped.
 */
export function typeMapFor(
  labelTypes: readonly string[],
  modelTypes: readonly string[],
): TypeMap | undefined {
  if ([labelTypes, modelTypes].some((types) => types.length === 0 || types.includes(UNTYPED)))
    return undefined;
  const isModelRenamed = arePartsOfSpeech(modelTypes) && !arePartsOfSpeech(labelTypes);
  const [renamed, kept] = isModelRenamed ? [modelTypes, labelTypes] : [labelTypes, modelTypes];
  const dropsOthers = arePartsOfSpeech(renamed) && !arePartsOfSpeech(kept);
  const map = new Map(kept.map((type) => [type, type]));
  for (const type of renamed) {
    // Among names, NR, NS and NT are MSRA's, and not the Penn Treebank's parts of speech.
    const meant =
      /^N[RST]$/.test(type) && !kept.includes(type) && !arePartsOfSpeech(renamed) ? type.toLowerCase() : type;
    const target = spellingAmong(kept, meant) ?? (dropsOthers ? classicType(type) : type);
    if (target) map.set(type, target);
  }
  return renamed.every((type) => map.get(type) === type) ? undefined : map;
}

/** What a map does to these types, if anything. */
export function mappingNotice(types: readonly string[], map: TypeMap | undefined): Problem | undefined {
  if (!map) return undefined;
  const sorted = [...new Set(types)].sort();
  const renamed = sorted
    .filter((type) => (map.get(type) ?? type) !== type)
    .map((type) => `${type} → ${map.get(type)}`);
  const dropped = sorted.filter((type) => !map.has(type));
  return renamed.length + dropped.length > 0 ? problems.notice('mapped', { renamed, dropped }) : undefined;
}

export function mapTypes<Span extends { type: string }>(
  spans: readonly Span[],
  map: TypeMap | undefined,
): Span[] {
  if (!map) return [...spans];
  return spans.flatMap((span) => (map.has(span.type) ? [{ ...span, type: map.get(span.type)! }] : []));
}

/** The gold types that a model can only miss, since none of its own is scored as them. */
export function foreignTypes(
  scores: Scores,
  modelTypes: readonly string[],
  map: TypeMap | undefined,
): string[] {
  const given = new Set(modelTypes.map((type) => (map ? map.get(type) : type)));
  return Object.keys(scores.types).filter((type) => scores.types[type]!.gold > 0 && !given.has(type));
}
