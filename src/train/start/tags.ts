import { parseScheme, type Role, type Scheme, tagWithRole, UNTYPED } from '../../crf/scheme.ts';
import { tagsOfSpan } from '../../crf/spans.ts';
import { LIMITS } from '../../model/model.ts';
import type { Example } from '../data/examples.ts';
import { problems } from '../problems.ts';
import type { Architecture } from '../settings.ts';

const ROLES = ['B', 'I', 'E', 'S'] as const;

/** The tags of a new model: O and each entity type's, or, where spans cover the text, those of words. */
export function newTags(examples: readonly Example[], scheme: Architecture['scheme']): string[] {
  let [tokens, covered] = [0, 0];
  const types = new Set<string>();
  for (const example of examples) {
    tokens += example.tokens.ids.length;
    for (const { start, end, type } of example.spans) {
      if (type === null) continue;
      covered += end - start;
      types.add(type);
    }
  }
  const isWords = covered >= 0.99 * tokens;
  const letters = [...(isWords ? 'BMES' : scheme === 'bio' ? 'BI' : 'BIES')];
  const [first] = [...types].sort();
  const tags =
    types.size === 1 && first === UNTYPED ? letters : letters.map((letter) => `${letter}-${first}`);
  return extendTags(isWords ? tags : ['O', ...tags], examples);
}

/** `tags`, followed by those that the examples' spans need, in the same scheme and spelling. */
export function extendTags(tags: readonly string[], examples: readonly Example[]): string[] {
  const scheme = parseScheme(tags);
  const roles = ROLES.filter((role) => scheme.roles.includes(role));
  const oneType = parseScheme(roles);
  const needed = new Map<string, Set<Role>>();
  for (const { spans } of examples) {
    for (const { start, end, type } of spans) {
      // An untyped span may take any type that the model has.
      if (type === null || type === UNTYPED) continue;
      // Few of the many parts of speech have words of every length, so they get only the tags they use.
      const used = scheme.outside === undefined ? tagsOfSpan(UNTYPED, end - start, oneType) : undefined;
      if (!needed.has(type)) needed.set(type, new Set());
      for (const role of used?.map((tag) => roles[tag]!) ?? roles) needed.get(type)!.add(role);
    }
  }

  const missing = [...needed.keys()]
    .sort()
    .flatMap((type) =>
      roles
        .filter((role) => needed.get(type)!.has(role) && tagWithRole(scheme, type, role) === undefined)
        .map((role) => ({ type, role })),
    );
  if (missing.length === 0) return [...tags];
  if (tags.length + missing.length > LIMITS.tags) {
    throw problems.error('tooManyTags', {
      types: needed.size,
      tags: tags.length + missing.length,
      limit: LIMITS.tags,
    });
  }
  const typed = tags.map((tag, i) =>
    scheme.types[i] === UNTYPED && tag.length === 1 ? `${tag}-${UNTYPED}` : tag,
  );
  return [...typed, ...missing.map(({ type, role }) => spell(type, role, typed, scheme))];
}

/** A tag spelt like the first that has its role. */
function spell(type: string, role: Role, tags: readonly string[], scheme: Scheme): string {
  const index = scheme.roles.indexOf(role);
  const [model, { length }] = [tags[index]!, scheme.types[index]!];
  return model.endsWith(scheme.types[index]!) ? model.slice(0, -length) + type : type + model.slice(length);
}
