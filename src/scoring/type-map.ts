import * as v from 'valibot';
import { FileError } from '../formats/errors.ts';
import type { Scores } from './score.ts';

/** From a type as a file or model spells it to the type it is scored as. Other types count as no entity. */
export type TypeMap = ReadonlyMap<string, string>;

const Groups = v.record(v.string(), v.union([v.string(), v.array(v.string())]));

/** Reads `{"PER": ["nr", "name"]}` or `{"nr": "PER"}`. A target stands for itself too, unless it is mapped. */
export function parseTypeMap(json: string, name: string): TypeMap {
  const refuse = (cause: string) => new FileError('malformed', `${name}: ${cause}`);
  const groups = v.safeParse(v.pipe(v.string(), v.parseJson(), Groups), json);
  if (!groups.success || json.trimStart().startsWith('[')) {
    throw refuse('expected JSON that lists the spellings of each type, as in {"PER": ["nr", "name"]}');
  }
  const map = new Map<string, string>();
  for (const [key, value] of Object.entries(groups.output)) {
    const [target, sources] = typeof value === 'string' ? [value, [key]] : [key, value];
    for (const source of sources) {
      const earlier = map.get(source) ?? target;
      if (earlier !== target) throw refuse(`"${source}" is listed under both ${earlier} and ${target}`);
      map.set(source, target);
    }
  }
  for (const target of [...map.values()]) if (!map.has(target)) map.set(target, target);
  return map;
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
