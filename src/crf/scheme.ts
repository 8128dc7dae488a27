import { type Crf, overTags } from './crf.ts';

/** A tag's place in a span: begins, inside, ends, single, or outside. */
export type Role = 'B' | 'I' | 'E' | 'S' | 'O';

/** What each tag means, whatever its spelling. */
export interface Scheme {
  roles: Role[]; // [tags]
  /** Empty for the tags outside any span. */
  types: string[]; // [tags]
  /** The tags of each type, in the order in which the types first appear. */
  tagsOfType: Map<string, number[]>;
  /** The tag O, if there is one. */
  outside: number | undefined;
}

/** The type of spans under bare B, M, E and S tags. */
export const UNTYPED = 'WORD';

const ROLES: Record<string, Role> = { B: 'B', I: 'I', M: 'I', E: 'E', L: 'E', S: 'S', U: 'S', W: 'S' };
const PREFIXED = /^(?<role>[BIMELSUW])[-_](?<type>.+)$/is;
const SUFFIXED = /^(?<type>.+)[-_](?<role>[BIMELSUW])$/is;
const OUTSIDE = /^(o|0|o[-_]o)$/i;
const FILLER = /^[<[_]*(pad|padding|unk|start|stop|end|bos|eos|cls|sep|)[>\]_]*$/i;

/** Reads BIO, BIE, BIOES, BMES and BILOU, as prefixes or suffixes. A tag with neither is inside its type. */
export function parseScheme(tags: readonly string[]): Scheme {
  const named = tags.filter((tag) => !OUTSIDE.test(tag) && !FILLER.test(tag));
  const bare = named.every((tag) => tag.length === 1 && tag.toUpperCase() in ROLES);
  const matches = (pattern: RegExp): number => named.filter((tag) => pattern.test(tag)).length;
  const pattern = matches(SUFFIXED) > matches(PREFIXED) ? SUFFIXED : PREFIXED;

  const outside = tags.findIndex((tag) => OUTSIDE.test(tag));
  const scheme: Scheme = {
    roles: [],
    types: [],
    tagsOfType: new Map(),
    outside: outside < 0 ? undefined : outside,
  };
  tags.forEach((tag, index) => {
    const { role = 'I', type = tag } = bare
      ? { role: tag, type: UNTYPED }
      : (pattern.exec(tag)?.groups ?? {});
    const inSpan = named.includes(tag);
    scheme.roles.push(inSpan ? ROLES[role.toUpperCase()]! : 'O');
    scheme.types.push(inSpan ? type : '');
    if (inSpan) scheme.tagsOfType.set(type, [...(scheme.tagsOfType.get(type) ?? []), index]);
  });
  return scheme;
}

/** Whether a model with these tags leaves nothing outside a span, as a word segmenter does. */
export function tagsEveryWord(tags: readonly string[]): boolean {
  return parseScheme(tags).outside === undefined;
}

export function tagWithRole(scheme: Scheme, type: string, role: Role): number | undefined {
  return scheme.tagsOfType.get(type)?.find((tag) => scheme.roles[tag] === role);
}

/** Whether `to` extends the span that `from` is in, as conlleval reads tags. */
export function continues({ roles, types }: Scheme, from: number, to: number): boolean {
  return (
    (roles[from] === 'B' || roles[from] === 'I') &&
    (roles[to] === 'I' || roles[to] === 'E') &&
    types[from] === types[to]
  );
}

/** Whether a span or a sentence may open with `tag`. */
export function mayStart(scheme: Scheme, tag: number): boolean {
  const role = scheme.roles[tag];
  return (role !== 'I' && role !== 'E') || tagWithRole(scheme, scheme.types[tag]!, 'B') === undefined;
}

/** Whether a span or a sentence may close with `tag`. Without S tags, a lone B is a span. */
export function mayEnd(scheme: Scheme, tag: number): boolean {
  const role = scheme.roles[tag];
  const open = role === 'I' || (role === 'B' && scheme.roles.includes('S'));
  return !open || tagWithRole(scheme, scheme.types[tag]!, 'E') === undefined;
}

export function isLegalStep(scheme: Scheme, from: number, to: number): boolean {
  return continues(scheme, from, to) || (mayEnd(scheme, from) && mayStart(scheme, to));
}

/** The same CRF, with the steps that the scheme does not allow made impossible. */
export function enforceScheme(
  crf: Crf,
  scheme: Scheme,
): { transitions: number[][]; start: number[]; end: number[] } {
  return {
    transitions: crf.transitions.map((row, from) =>
      overTags(crf, (to) => (isLegalStep(scheme, from, to) ? row[to]! : -Infinity)),
    ),
    start: overTags(crf, (tag) => (mayStart(scheme, tag) ? crf.start[tag]! : -Infinity)),
    end: overTags(crf, (tag) => (mayEnd(scheme, tag) ? crf.end[tag]! : -Infinity)),
  };
}
