/** A span as a file gives it: by its offsets, its own text, or both. */
export interface FoundSpan {
  start?: number;
  end?: number;
  /** The text that the file says it covers. */
  name?: string;
  type: string | null;
  source?: string;
}

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields => value instanceof Object && !Array.isArray(value);

const START_KEY =
  /^((char|token|span|entity)_?)?(start|begin|beg|from)(_?(offset|idx|index|pos|position|char|ind))?$|^(开始|起始)(位置)?$/i;
const END_KEY =
  /^((char|token|span|entity)_?)?(end|stop|to)(_?(offset|idx|index|pos|position|char|ind))?$|^(结束|终止)(位置)?$/i;
const RANGE_KEY = /^(pos|positions?|offsets?|span|char_span|range|loc|location|idx|index|位置)$/i;
const TYPE_KEY =
  /^((entity|ent|ner|label|span)_?)?(type|labels?|tag|category|class|group)$|^(实体)?(类型|类别|标签)$/i;
/** In order of preference. Rasa gives the type under `entity`, where others give the name. */
const NAME_KEYS = [
  /^((entity|ent|span)_?)?text$/i,
  /^(word|mention|surface|span|(entity_?)?name|实体|名称)$/i,
  /^(entity|ent)$/i,
  /^value$/i,
];
/** Keys that announce labels. Under them, a span needs no offsets, and a key may be a type. */
export const LABELS_KEY =
  /^((gold|golden|ner|named|true)[_-]?)?(entit(y|ies)|ents|spans?|labels?|annotations?|mentions?|results?|ners?|tags|rejected)([_-]?(list|mentions|spans|tags))?$|^(实体|标注)/i;
/** Keys whose spans are not the record's labels. */
const OTHER_KEY = /^(pred(ict\w*|s?([_-].*)?)|nbest|drafts?|relations?|meta(data)?|checked|cells|tokens)$/i;
const MAX_DEPTH = 12;

function offsetIn(value: unknown): number | undefined {
  const number = typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  return Number.isInteger(number) ? (number as number) : undefined;
}

function rangeIn(value: unknown): [number, number] | undefined {
  const [start, end] = Array.isArray(value) && value.length === 2 ? value.map(offsetIn) : [];
  return start === undefined || end === undefined ? undefined : [start, end];
}

/** The keys of a kind, remembered, since a file's records repeat the same few. */
function keyFinder(pattern: RegExp): (fields: Fields) => string[] {
  const known = new Map<string, boolean>();
  const matches = (key: string) =>
    known.get(key) ?? (known.size < 1000 ? known.set(key, pattern.test(key)).get(key)! : pattern.test(key));
  return (fields) => Object.keys(fields).filter(matches);
}
const [startKeys, endKeys, rangeKeys, typeKeys] = [START_KEY, END_KEY, RANGE_KEY, TYPE_KEY].map(keyFinder);
const nameKeys = NAME_KEYS.map(keyFinder);

/** What the keys around a value say of it. */
interface Surroundings {
  text: string;
  isUnderLabels: boolean;
  /** From a key or a prompt further out. */
  type?: string | null;
  name?: string;
  depth: number;
}

export function offsetsOf(fields: Fields): [number, number] | undefined {
  const isToken = (key: string) => /^token/i.test(key);
  const first = (keys: string[]) => fields[keys.find((key) => !isToken(key)) ?? keys[0] ?? ''];
  return (
    rangeIn([first(startKeys!(fields)), first(endKeys!(fields))]) ??
    rangeKeys!(fields)
      .map((key) => rangeIn(fields[key]))
      .find(Boolean)
  );
}

/** W2NER lists the index of every token in a span. */
function rangeOfIndices({ index, ...others }: Fields): [number, number] | undefined {
  const isRun =
    Array.isArray(index) && index.every((item, i) => Number.isInteger(item) && item === index[0] + i);
  return isRun && index.length > 0 && Object.keys(others).length === 1
    ? [index[0], index[0] + index.length]
    : undefined;
}

function spansOfObject(fields: Fields, around: Surroundings): FoundSpan[] | undefined {
  const [start, end] = (fields.index ? rangeOfIndices(fields) : undefined) ?? offsetsOf(fields) ?? [];
  const strings = nameKeys
    .flatMap((keys) => keys(fields))
    .map((key) => fields[key])
    .filter((value) => typeof value === 'string');
  const given = typeKeys!(fields)
    .map((key) => [fields[key]].flat())
    .find((types) => types.length > 0 && types.every((type) => typeof type === 'string'));
  const isRasa = !given && typeof fields.entity === 'string' && 'value' in fields;
  const types =
    around.type === null || fields.type === null
      ? [null]
      : (given ?? (isRasa ? [fields.entity] : around.type ? [around.type] : []));
  // Rasa's value may be a synonym.
  const name =
    isRasa || (start !== undefined && strings.length === 1 && 'value' in fields) ? undefined : strings[0];
  if (types.length === 0 || (start === undefined && !(name && around.isUnderLabels))) return undefined;
  const source = typeof fields.source === 'string' ? fields.source : undefined;
  return types.map((type) => ({ start, end, name, type: type as string | null, source }));
}

/** A list such as `[0, 2, "PER"]`, `["王芳", "PER", [0, 2]]` or, in a list of them, `["王芳", "PER"]`. */
function spanOfTuple(tuple: unknown[], around: Surroundings, isListed: boolean): FoundSpan | undefined {
  const hasId = tuple.length === 5 && typeof tuple[0] === 'string' && /^T\d+$/.test(tuple[0]); // as brat numbers its spans
  const items = tuple.slice(Number(hasId)).flatMap((item) => rangeIn(item) ?? [item]);
  if (items.length > 5 || items.some((item) => item instanceof Object)) return undefined;
  const integers = items.filter(Number.isInteger);
  const offsets = integers.length >= 2 ? integers : items.filter((item) => offsetIn(item) !== undefined);
  const [start, end] = offsets.length >= 2 ? offsets.slice(-2).map(offsetIn) : [];
  const strings = items.filter(
    (item): item is string => typeof item === 'string' && (start === undefined || !offsets.includes(item)),
  );
  if (strings.length > 2 || (strings.length === 0 && tuple.some(Array.isArray))) return undefined;

  // Of two strings, the name is the one in the text.
  const near = start === undefined ? around.text : around.text.slice(start >> 2, 2 * end! + 2);
  const name =
    strings.length === 2 || around.type !== undefined
      ? (strings.find((item) => near.includes(item)) ?? (strings.length === 2 ? strings[0] : undefined))
      : undefined;
  const type = around.type === null ? null : (strings.find((item) => item !== name) ?? around.type);
  const isLocatable = start !== undefined || (around.isUnderLabels && isListed && strings.length === 2);
  return type !== undefined && isLocatable ? { start, end, name: name ?? around.name, type } : undefined;
}

export interface FoundSpans {
  spans: FoundSpan[];
  /** The keys that gave spans. */
  keys: string[];
  /** The keys that announce labels, and hold something that is not a span. */
  unreadKeys: string[];
}

/** The spans in a record, found by their shape wherever they nest. `prompt` is the type of those that give none. */
export function findSpans(record: Fields, text: string, prompt?: string): FoundSpans {
  const found: FoundSpans = { spans: [], keys: [], unreadKeys: [] };
  let isUnread = false;

  function visit(value: unknown, around: Surroundings, isListed = false): void {
    const inner = { ...around, depth: around.depth + 1 };
    if (around.depth > MAX_DEPTH) return;
    if (Array.isArray(value)) {
      const isNames = around.type && !isListed && value.every((item) => typeof item === 'string');
      const span = isNames ? undefined : spanOfTuple(value, around, isListed);
      if (span) found.spans.push(span);
      else for (const item of value) visit(item, inner, true);
    } else if (isFields(value)) {
      const spans = spansOfObject(value, around);
      if (spans) return void found.spans.push(...spans);
      const before = found.spans.length;
      for (const [key, item] of Object.entries(value)) {
        if (!(item instanceof Object)) continue;
        // As in CLUENER, a key under the labels is a type, and a key under a type is a name.
        const isTypeOrName = around.isUnderLabels && !isListed;
        if (isTypeOrName && around.type) visit(item, { ...inner, name: key });
        else if (OTHER_KEY.test(key)) continue;
        else if (LABELS_KEY.test(key)) visit(item, { ...inner, isUnderLabels: true });
        else visit(item, isTypeOrName ? { ...inner, type: key } : { ...inner, isUnderLabels: false });
      }
      // Label Studio lists its choices and relations among the spans.
      isUnread ||=
        isListed &&
        around.isUnderLabels &&
        found.spans.length === before &&
        !('from_name' in value || 'from_id' in value || value.type === 'relation');
    } else if (typeof value === 'string' && around.type && isListed)
      found.spans.push({ name: value, type: around.type });
    else isUnread ||= isListed && around.isUnderLabels;
  }

  for (const [key, value] of Object.entries(record)) {
    if (!(value instanceof Object) || OTHER_KEY.test(key)) continue;
    const before = found.spans.length;
    isUnread = false;
    const isUnderLabels = LABELS_KEY.test(key);
    visit(value, {
      text,
      isUnderLabels,
      type: key === 'rejected' ? null : isUnderLabels ? prompt : undefined,
      depth: 0,
    });
    if (found.spans.length > before && key !== 'rejected') found.keys.push(key);
    isUnread ||= found.spans.slice(before).some(({ type, name }) => type?.trim() === '' || name === '');
    // Plain `tags` are a text's topics.
    if (isUnread && !(key === 'tags' && found.spans.length === before)) found.unreadKeys.push(key);
  }
  return found;
}
