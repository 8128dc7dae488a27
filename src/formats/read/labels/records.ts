import type { Label, Origin, Passage } from '../../../document/passage.ts';
import { codePointLength } from '../../../text/offsets.ts';
import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import {
  fieldsOfList,
  findNamedText,
  findTags,
  type FoundText,
  guessText,
  hasNullText,
  innerRecords,
  isStrings,
  labellingOf,
  withTokenLists,
} from './fields.ts';
import { createEndChecker, createSpanPlacer } from './offsets.ts';
import { type Fields, findSpans, isFields, LABELS_KEY, offsetsOf } from './shapes.ts';
import {
  createTagReader,
  inCodePoints,
  joinTokens,
  labelledPassage,
  type TokenisedText,
  tokensFor,
} from './tags.ts';

const MAX_WRAPPERS = 3;

export interface RecordReader {
  push(record: unknown, origin: Origin): Passage[];
  end(): Passage[];
}

/** Where tokens lie in their text, if they all do, in order. */
function alignTokens(tokens: string[], text: string): TokenisedText | undefined {
  const aligned: TokenisedText = { text, starts: [], ends: [] };
  let [index, offset] = [0, 0];
  for (const token of tokens) {
    const at = text.indexOf(token, index);
    if (at < 0 || !token) return undefined;
    aligned.starts.push((offset += codePointLength(text.slice(index, at))));
    aligned.ends.push((offset += codePointLength(token)));
    index = at + token.length;
  }
  return aligned;
}

/** Reads records of any shape: it finds each one's text, and its tags or spans. JSON, tables and pairs all use it. */
export function recordReader(context: ReadContext): RecordReader {
  const { file, options, notify } = context;
  const [placeSpans, readTags] = [createSpanPlacer(context), createTagReader()];
  const ends = createEndChecker(context);
  const isRequired = options.labels === 'required';
  /** UIE gives a text once for each type, anywhere in the file, so these wait for its end. */
  const prompted = new Map<string, Passage>();
  const tallies = new Map<
    'unlabelledTasks' | 'earlierAnnotations' | 'withoutLabels',
    { line: number; count: number }
  >();
  function tally(code: Parameters<typeof tallies.get>[0], { line }: Origin): void {
    tallies.set(code, { line, ...tallies.get(code), count: (tallies.get(code)?.count ?? 0) + 1 });
  }
  const strangeKeys = new Set<string>();
  let guessedKey: string | undefined;
  let [isFirst, hasLabels] = [true, false];

  function push(record: unknown, origin: Origin, depth = 0): Passage[] {
    if (typeof record === 'string') return push({ text: record }, origin);
    const fields = isFields(record) ? withTokenLists(record) : Array.isArray(record) && fieldsOfList(record);
    if (!fields) {
      if (isStrings(record) && !record.some((item) => /^[BI]-\S+$/.test(item)))
        return record.flatMap((text) => push(text, origin));
      throw problems.error('expectedRecord', { found: JSON.stringify(record) }, origin);
    }
    const wanted = options.columns?.[0];
    const named = findNamedText(fields, wanted ?? guessedKey) ?? (wanted ? undefined : findNamedText(fields));
    const isOwnText = named && (named.key in fields || isFields(fields.data));
    const inner = isOwnText || depth > MAX_WRAPPERS ? undefined : innerRecords(fields);
    if (inner) return inner.flatMap((item) => (item === null ? [] : push(item, origin, depth + 1)));

    if (!named && hasNullText(fields, wanted ?? guessedKey)) return push({ [wanted ?? 'text']: '' }, origin);
    // Only the first record may tell which key holds the text. In a later one, any other string is not the text.
    const found = named ?? (wanted || !isFirst ? undefined : guessText(fields, origin));
    isFirst = false;
    if (!found) throw problems.error('noText', { keys: Object.keys(fields) }, origin);
    if (found.isGuessed) notify(problems.notice('readKey', { key: (guessedKey = found.key) }, origin));
    const passage = passageOf(
      fields,
      found,
      isCells(fields.cells) ? { ...origin, cells: fields.cells } : origin,
    );
    if (!passage || typeof fields.prompt !== 'string' || !('result_list' in fields))
      return passage ? [passage] : [];

    const earlier = prompted.get(passage.text);
    prompted.set(
      passage.text,
      earlier
        ? labelledPassage(
            passage.text,
            [...(earlier.labels ?? []), ...(passage.labels ?? [])],
            earlier.origin,
            context,
          )
        : passage,
    );
    return [];
  }

  /** The record's text as tokens, if it has them or tags for them. */
  function tokenise({ text, tokens }: FoundText, tags: string[] | undefined): TokenisedText | undefined {
    const pieces = tokens ?? (tags && tokensFor(text!, tags.length));
    // Spaces that only part the tokens are no part of the text.
    const isSpacedOut =
      !tokens &&
      pieces?.length !== codePointLength(text!) &&
      text!.trim().split(/[ \t\x02]+/).length === pieces?.length; // eslint-disable-line no-control-regex
    return (
      pieces &&
      ((text !== undefined && !isSpacedOut && alignTokens(pieces, text)) ||
        joinTokens(pieces, options.tokenSeparator))
    );
  }

  function passageOf(record: Fields, found: FoundText, origin: Origin): Passage | undefined {
    const isIgnored = options.labels === 'ignored';
    const { labelColumn } = options;
    const chosen = labelColumn === undefined ? record : { labels: record[labelColumn] };
    const labelling = labellingOf(isIgnored ? {} : chosen);
    if (!labelling) return void tally('unlabelledTasks', origin);
    if (labelling.isPrediction) notify(problems.notice('predictions', {}, origin));
    if (labelling.hasEarlier) tally('earlierAnnotations', origin);
    const fields = isIgnored ? record : labelling.fields;

    const tokenCount = found.tokens?.length ?? codePointLength(found.text!);
    const tags = findTags(fields, found.key, isIgnored ? undefined : tokenCount, origin);
    const tokenised = tokenise(found, tags);
    const text = (tags || found.text === undefined ? tokenised!.text : found.text).toWellFormed();
    const passage = (labels: Label[]) => labelledPassage(text, labels, origin, context);
    if (isIgnored) return passage([]);
    if (tags) {
      const tokens = tokenised!.starts.length;
      if (tokens !== tags.length) throw problems.error('tagCount', { tags: tags.length, tokens }, origin);
      hasLabels = true;
      return passage(inCodePoints(readTags(tags, origin), tokenised!));
    }

    const { spans, keys, unreadKeys } = findSpans(
      fields,
      text,
      typeof fields.prompt === 'string' ? fields.prompt : undefined,
    );
    if (unreadKeys.length > 0) {
      if (isRequired || spans.length > 0) throw problems.error('unknownKeys', { keys: unreadKeys }, origin);
      notify(problems.notice('unknownKeys', { keys: unreadKeys }, origin));
    }
    if (keys.length > 1) notify(problems.notice('severalLabelKeys', { keys }, origin));
    const isLabelled =
      spans.length > 0 ||
      (unreadKeys.length === 0 &&
        Object.keys(fields).some((key) => LABELS_KEY.test(key) && fields[key] instanceof Object));
    hasLabels ||= isLabelled;
    if (!isLabelled) {
      tally('withoutLabels', origin);
      for (const key of Object.keys(fields))
        if (key !== found.key && strangeKeys.size < 20) strangeKeys.add(key);
      return isRequired || hasLabels ? passage([]) : { text, lineEnd: '\n', origin, standalone: true };
    }
    const tokenPlaces = tokenised?.text === text ? tokenised : { text };
    const labels = placeSpans(spans, tokenPlaces, origin, found.text === undefined);
    if (found.text !== undefined && spans.every(({ name }) => name === undefined))
      ends.add(labels, text, origin);
    return withReview(passage(labels), fields);
  }

  return {
    push,
    end() {
      if (!hasLabels && options.labelColumn !== undefined && options.labels !== 'ignored')
        throw problems.error('noLabelsIn', { column: options.labelColumn }, { file });
      if (isRequired && !hasLabels && strangeKeys.size > 0)
        throw problems.error('unknownKeys', { keys: [...strangeKeys] }, { file });
      if (isRequired && !hasLabels && !tallies.has('unlabelledTasks'))
        throw problems.error('noLabels', {}, { file });
      for (const [code, { line, count }] of tallies)
        if (hasLabels || code !== 'withoutLabels') notify(problems.notice(code, { count }, { file, line }));
      ends.check();
      return [...prompted.values()];
    },
  };
}

function isCells(value: unknown): value is Record<string, string> {
  return isFields(value) && isStrings(Object.values(value));
}

/** Adds what our own export says of the user's review: their corrections, and the sentences that they checked. */
function withReview(passage: Passage, { checked }: Fields): Passage {
  const corrections = passage.labels!.filter(({ type, source }) => type === null || source === 'user');
  if (corrections.length > 0) passage.corrections = corrections;
  const length = codePointLength(passage.text);
  const ranges = (Array.isArray(checked) ? checked : [])
    .map((range) => offsetsOf(isFields(range) ? range : { range }))
    .flatMap(([start, end] = [0, 0]) => (start >= 0 && start < end && end <= length ? [{ start, end }] : []));
  if (ranges.length > 0) passage.checked = ranges;
  return passage;
}
