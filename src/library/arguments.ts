// JavaScript callers have no compiler, so each argument is checked, with a message that names the fix.
import { BACKEND_NAMES } from '../backends/backend.ts';
import type { Correction, DictionaryEntry } from '../engine/types.ts';
import { CodedError } from '../errors.ts';
import { parseDictionary } from '../formats/dictionary.ts';
import { PATTERN_TYPES } from '../patterns/index.ts';
import { codePointLength } from '../text/offsets.ts';
import { isBlank } from '../text/tokens.ts';
import type { ExplainOptions, TaggerOptions, TagOptions } from './types.ts';

export type Rule = [accepts: (value: unknown) => boolean, expected: string];

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const isBytes = (value: unknown): value is Uint8Array | ArrayBuffer =>
  ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
const isRange = (value: unknown): boolean =>
  isObject(value) &&
  Number.isInteger(value.start) &&
  Number.isInteger(value.end) &&
  Number(value.start) < Number(value.end);

const typeIs = (type: string, expected = `a ${type}`): Rule => [(value) => typeof value === type, expected];

export const BOOLEAN: Rule = typeIs('boolean', 'true or false');
export const STRING: Rule = typeIs('string');
export const NUMBER: Rule = typeIs('number');
export const FUNCTION: Rule = typeIs('function');
export const oneOf = (choices: readonly unknown[]): Rule => [
  (value) => choices.includes(value),
  `one of ${choices.join(', ')}`,
];
export const arrayOf = (accepts: Rule[0], items: string): Rule => [
  (value) => Array.isArray(value) && value.every(accepts),
  `an array of ${items}`,
];

const RANGES = arrayOf(isRange, '{ start, end, type }');
const [isPatternList] = arrayOf(oneOf(PATTERN_TYPES)[0], 'patterns');
const KNOWLEDGE = {
  dictionary: [
    (value) => typeof value === 'string' || Array.isArray(value),
    'an array of { text, type }, or the text of a dictionary file',
  ],
  find: [
    (value) => value === 'all' || isPatternList(value),
    `'all' or an array of ${PATTERN_TYPES.join(', ')}`,
  ],
} satisfies Record<string, Rule>;

export const TAGGER_OPTIONS: Record<keyof TaggerOptions, Rule> = {
  model: [
    (value: unknown): boolean => typeof value === 'string' || value instanceof URL || isBytes(value),
    "'ner', 'words', a URL, a path or a model file's bytes",
  ],
  backend: oneOf(['auto', ...BACKEND_NAMES]),
  worker: BOOLEAN,
};

export const TAG_OPTIONS: Record<keyof TagOptions, Rule> = {
  ...KNOWLEDGE,
  split: BOOLEAN,
  joinLines: BOOLEAN,
  document: BOOLEAN,
  signal: [(value: unknown): boolean => isObject(value) && 'aborted' in value, 'an AbortSignal'],
  onProgress: FUNCTION,
};

export const EXPLAIN_OPTIONS: Record<keyof ExplainOptions, Rule> = {
  ...KNOWLEDGE,
  nbest: NUMBER,
  pins: arrayOf(isObject, '{ position, tag }'),
  enforceScheme: BOOLEAN,
  corrections: RANGES,
  hints: RANGES,
  why: [isRange, '{ start, end, type }'],
  lstm: BOOLEAN,
};

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (Array.isArray(value))
    return `[${value.slice(0, 3).map(describe).join(', ')}${value.length > 3 ? ', …' : ''}]`;
  return isObject(value) ? 'an object' : typeof value === 'function' ? 'a function' : String(value);
}

export function check(name: string, value: unknown, [accepts, expected]: Rule, advice = ''): void {
  if (!accepts(value))
    throw new TypeError(`Expected ${name} as ${expected}, got ${describe(value)}.${advice && ` ${advice}`}`);
}

export function checkOptions(
  call: string,
  options: unknown,
  rules: Record<string, Rule>,
  advice?: string,
): void {
  check(`the options of ${call}`, options, [isObject, 'an object'], advice);
  for (const [name, value] of Object.entries(options as object)) {
    if (!Object.hasOwn(rules, name))
      throw new TypeError(
        `${call} has no option "${name}". Its options are ${Object.keys(rules).join(', ')}.`,
      );
    if (value !== undefined) check(name, value, rules[name]!);
  }
}

export function checkCorrections(text: string, corrections?: readonly Correction[]): void {
  if (corrections === undefined) return;
  check('corrections', corrections, RANGES);
  const length = codePointLength(text);
  const isInPlace = ({ start, end }: Correction, i: number): boolean =>
    start >= (corrections[i - 1]?.end ?? 0) && end <= length;
  check('corrections', corrections, [
    () => corrections.every(isInPlace),
    'ranges inside the text, in order and apart',
  ]);
  corrections.forEach(({ type }, i) => checkType(`corrections[${i}].type`, type));
}

/** Reads or checks each dictionary once, since the engine indexes each array once. */
export function createDictionaryReader(): (
  given: TagOptions['dictionary'],
) => readonly DictionaryEntry[] | undefined {
  const checked = new WeakSet<object>();
  let last: { text: string; entries: DictionaryEntry[] } | undefined;
  return (given) => {
    if (typeof given === 'string')
      return (last = last?.text === given ? last : { text: given, entries: entriesOf(given) }).entries;
    if (given && !checked.has(given)) {
      given.forEach(checkEntry);
      checked.add(given);
    }
    return given;
  };
}

function entriesOf(text: string): DictionaryEntry[] {
  const { entries, problems } = parseDictionary(text);
  const [problem] = problems;
  if (problem)
    throw new CodedError({ ...problem, message: `The dictionary cannot be read: ${problem.message}.` });
  return entries;
}

const isVisible = (value: unknown): boolean => typeof value === 'string' && !isBlank(value);

function checkEntry(entry: DictionaryEntry, index: number): void {
  check(`dictionary[${index}]`, entry, [isObject, '{ text, type }']);
  check(`dictionary[${index}].text`, entry.text, [isVisible, 'a name']);
  checkType(`dictionary[${index}].type`, entry.type);
}

function checkType(name: string, type: unknown): void {
  const isType = (): boolean => type === null || (isVisible(type) && type !== 'O' && type !== 'o');
  check(name, type, [isType, "a type's name"], 'To forbid a name, write type: null.');
}
