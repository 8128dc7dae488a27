import { IDENTIFIER_TYPES } from '../patterns/index.ts';
import { spellingAmong } from '../text/name-types.ts';

/** Found, but masked only when asked for. */
export const OPTIONAL_TYPES: readonly string[] = ['DATE', 'MONEY'];

/** The model's own word for a type, such as nr for PER, so that the rules and the model agree. */
export const inModelTerms = (type: string, modelTypes: readonly string[]): string =>
  spellingAmong(modelTypes, type) ?? type;

/** Every type that can be chosen, given those of the model and of the user's own names. */
export function maskableTypes(modelTypes: readonly string[], userTypes: Iterable<string> = []): string[] {
  const ruleTypes = ['PER', 'LOC', 'ORG'].map((type) => inModelTerms(type, modelTypes));
  return [
    ...new Set([...ruleTypes, ...modelTypes, ...userTypes, ...IDENTIFIER_TYPES, 'BIRTH', ...OPTIONAL_TYPES]),
  ];
}
