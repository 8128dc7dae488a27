import type { Place } from '../../../errors.ts';
import { problems } from '../../problems.ts';
import { type Fields, isFields, LABELS_KEY, offsetsOf } from './shapes.ts';
import { isKnownTag, isSchemeTag, mostly, splitTags } from './tags.ts';

/** In order of preference. */
const TEXT_KEYS = [
  /^text$/i,
  /^((original|raw|input|source|full)_?text|content|sentence|sent|文本|内容|正文|句子)$/i,
];
const TOKENS_KEY = /^(tokens?|tokenized_text|words|chars|characters|text|sentence|content)$/i;
const TOKEN_KEY = /^(token|word|char|orth|form|text)$/i;
const TAGS_KEY = /^((ner|bio|entity|gold)_?)?(tags?|labels?)$|^(ner|bio)$/i;
const MAX_DEPTH = 4;

export const isStrings = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** A record's text, as a string, as tokens or as both. */
export interface FoundText {
  key: string;
  text?: string;
  tokens?: string[];
  /** Whether the key is none of the usual ones. */
  isGuessed?: boolean;
}

/** The record and the objects inside it, the outermost first. */
function levelsOf(record: Fields): Fields[] {
  const levels = [record];
  for (let depth = 0, from = 0; depth < MAX_DEPTH; depth++) {
    const inner = levels
      .slice(from)
      .flatMap((fields) =>
        Object.entries(fields).flatMap(([key, value]) =>
          isFields(value) && !LABELS_KEY.test(key) && key !== 'cells' ? [value] : [],
        ),
      );
    from = levels.length;
    for (const fields of inner) levels.push(fields);
  }
  return levels;
}

/** The text under the wanted key, or under one of the usual ones. */
export function findNamedText(record: Fields, wanted?: string): FoundText | undefined {
  const tests =
    wanted === undefined
      ? TEXT_KEYS.map((pattern) => (key: string) => pattern.test(key))
      : [(key: string) => key === wanted];
  function within(fields: Fields): FoundText | undefined {
    const keys = Object.keys(fields);
    const key = tests
      .map((test) => keys.find((key) => test(key) && typeof fields[key] === 'string'))
      .find(Boolean);
    const tokensKey = keys.find((key) => (key === wanted || TOKENS_KEY.test(key)) && isStrings(fields[key]));
    if (key === undefined && (tokensKey === undefined || (wanted ?? tokensKey) !== tokensKey))
      return undefined;
    return {
      key: key ?? tokensKey!,
      text: fields[key ?? ''] as string | undefined,
      tokens: fields[tokensKey ?? ''] as string[] | undefined,
    };
  }
  return within(record) ?? levelsOf(record).slice(1).map(within).find(Boolean);
}

/** Whether the record's text is null, as pandas writes an empty cell. */
export function hasNullText(record: Fields, wanted?: string): boolean {
  const isTextKey = (key: string) =>
    wanted ? key === wanted : TEXT_KEYS.some((pattern) => pattern.test(key));
  return Object.keys(record).some((key) => record[key] === null && isTextKey(key));
}

/** The text under any other key: the only Chinese string, in `data` if there is such an object. */
export function guessText(record: Fields, place: Place): FoundText | undefined {
  if (typeof record.data === 'string') return { key: 'data', text: record.data }; // doccano
  for (const fields of levelsOf(isFields(record.data) ? record.data : record)) {
    const strings = Object.entries(fields).filter(
      ([key, value]) => typeof value === 'string' && !LABELS_KEY.test(key) && key !== 'prompt',
    );
    const chinese = strings.filter(([, value]) => /\p{Script=Han}/u.test(value as string));
    const candidates = chinese.length > 0 || fields !== record.data ? chinese : strings;
    if (candidates.length > 1)
      throw problems.error('chooseKey', { keys: candidates.map(([key]) => key) }, place);
    if (candidates[0]) return { key: candidates[0][0], text: candidates[0][1] as string, isGuessed: true };
  }
  return undefined;
}

/** A record's tag for each token, as a list or between spaces. */
export function findTags(
  record: Fields,
  textKey: string,
  tokenCount: number | undefined,
  place: Place,
): string[] | undefined {
  const lists = Object.entries(record)
    .filter(([key]) => key !== textKey && !/^pred/i.test(key) && !TOKENS_KEY.test(key))
    .map(([key, value]) => ({
      key,
      tags: typeof value === 'string' && TAGS_KEY.test(key) && /\s/.test(value) ? splitTags(value) : value,
    }))
    .sort((a, b) => Number(TAGS_KEY.test(b.key)) - Number(TAGS_KEY.test(a.key)));
  for (const { key, tags } of lists) {
    if (!Array.isArray(tags) || tags.length === 0) continue;
    const isNumbers = tags.every((tag) => /^\d+$/.test(String(tag as string)) && !Array.isArray(tag));
    if (isNumbers && TAGS_KEY.test(key) && tags.length === tokenCount && tags.some(Number))
      throw problems.error('numberedTags', { key }, place);
    if (!isStrings(tags) || (isNumbers && !TAGS_KEY.test(key))) continue;
    if (
      mostly(tags, isSchemeTag) ||
      (TAGS_KEY.test(key) && tags.length === tokenCount && tags.some(isKnownTag))
    )
      return tags;
  }
  return undefined;
}

/** A list that is one record, such as spaCy's `[text, {"entities": …}]`, with keys for its items. */
export function fieldsOfList(list: unknown[]): Fields | undefined {
  const [text, labels] = list;
  if (list.length !== 2 || !(labels instanceof Object) || !(typeof text === 'string' || isStrings(text)))
    return undefined;
  return isFields(labels) && Object.keys(labels).some((key) => LABELS_KEY.test(key))
    ? { ...labels, text }
    : { text, labels };
}

/** The same record, with tokens that each carry a tag, as spaCy 2's do, as a list of tokens and a list of tags. */
export function withTokenLists(record: Fields): Fields {
  const key = Object.keys(record).find((key) => TOKENS_KEY.test(key) && Array.isArray(record[key]));
  const items = (key === undefined ? [] : record[key]) as unknown[];
  if (items.length === 0 || !items.every(isFields)) return record;
  const columns = Object.keys(items[0]!).map((name) => ({ name, values: items.map((item) => item[name]) }));
  const tokens = columns.find(({ name, values }) => TOKEN_KEY.test(name) && isStrings(values))?.values;
  const tags = columns.find(
    ({ name, values }) => TAGS_KEY.test(name) && isStrings(values) && values.every(isSchemeTag),
  )?.values;
  return tokens && tags ? { ...record, [key!]: tokens, tags } : record;
}

/** The records inside a wrapper such as `{"version": 1, "data": […]}`: its longest list of things with a text. */
export function innerRecords(wrapper: Fields, depth = 0): unknown[] | undefined {
  const values = levelsOf(wrapper).flatMap(Object.values);
  function isRecord(item: unknown): boolean {
    if (!isFields(item)) return Array.isArray(item) && fieldsOfList(item) !== undefined;
    if (isFields(wrapper.data) && 'result' in item) return false; // a task's annotation
    const found = findNamedText(withTokenLists(item));
    if (!found) return depth < MAX_DEPTH && !offsetsOf(item) && innerRecords(item, depth + 1) !== undefined;
    // A span has a text too, which is a part of its record's.
    return !found.text || !values.some((value) => typeof value === 'string' && value.includes(found.text!));
  }
  const lists = values.filter((value) => Array.isArray(value) && isRecord(value[0]));
  const members = Object.values(wrapper); // records by their ids
  return (
    lists.sort((a, b) => b.length - a.length)[0] ??
    (depth === 0 && members.length > 1 && members.every(isRecord) ? members : undefined)
  );
}

/**
 * What a person labelled in a task of Label Studio or Prodigy: the latest annotation that was not cancelled.
 * Nothing, if the task was skipped or never reached. Any other record is returned as it is.
 */
export function labellingOf(
  record: Fields,
): { fields: Fields; isPrediction?: boolean; hasEarlier?: boolean } | undefined {
  if (record.answer === 'ignore' || record.answer === 'reject') return undefined;
  const isLabellings = (list: unknown): list is Fields[] =>
    Array.isArray(list) && list.every((item) => isFields(item) && 'result' in item);
  const annotations = record.annotations ?? record.completions;
  const isPrediction = annotations === undefined;
  const labellings = annotations ?? record.predictions;
  if (!isFields(record.data) || !isLabellings(labellings)) return { fields: record };
  const kept = labellings.filter((labelling) => !labelling.was_cancelled && !labelling.skipped);
  return kept[0] && { fields: { result: kept.at(-1)!.result }, isPrediction, hasEarlier: kept.length > 1 };
}
