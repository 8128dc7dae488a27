import type { CSSProperties } from 'react';
import { type Language, useLanguage } from '../i18n/index.ts';

/** Without a hue, a type gets one when it first shows. */
type Look = readonly [en: string, zh: string, hue?: number];

const PERSON = ['person', '人名', 325] as const;
const PLACE = ['place', '地名', 160] as const;
const ORGANISATION = ['organisation', '机构', 255] as const;
const [NOUN, VERB, MODIFIER, QUANTITY, SETTING, FUNCTION, PHRASE] = [228, 55, 352, 130, 195, 290, 105];

const ENTITY_TYPES = new Map<string, Look>([
  ['PER', PERSON],
  ['PERSON', PERSON],
  ['LOC', PLACE],
  ['LOCATION', PLACE],
  ['ORG', ORGANISATION],
  ['ORGANIZATION', ORGANISATION],
  ['WORD', ['word', '词']],
  ['PHONE', ['phone number', '电话']],
  ['ID', ['ID number', '证件号']],
  ['CARD', ['card number', '卡号']],
  ['EMAIL', ['email address', '邮箱']],
  ['URL', ['web address', '网址']],
  ['PLATE', ['number plate', '车牌']],
  ['CASE', ['case number', '案号']],
  ['DATE', ['date', '日期']],
  ['BIRTH', ['date of birth', '出生日期']],
  ['MONEY', ['sum of money', '金额']],
]);

/** Peking University's tag set. Related parts of speech share a hue. */
const PARTS_OF_SPEECH = new Map<string, Look>(
  Object.entries({
    a: ['adjective', '形容词', MODIFIER],
    ad: ['adverbial adjective', '副形词', MODIFIER],
    ag: ['adjective morpheme', '形语素', MODIFIER],
    an: ['nominal adjective', '名形词', MODIFIER],
    b: ['attributive', '区别词', MODIFIER],
    bg: ['attributive morpheme', '区别语素', MODIFIER],
    c: ['conjunction', '连词', FUNCTION],
    d: ['adverb', '副词', MODIFIER],
    dg: ['adverb morpheme', '副语素', MODIFIER],
    e: ['interjection', '叹词', FUNCTION],
    f: ['direction', '方位词', SETTING],
    g: ['morpheme', '语素', PHRASE],
    h: ['prefix', '前缀', FUNCTION],
    i: ['idiom', '成语', PHRASE],
    j: ['abbreviation', '简称', NOUN],
    k: ['suffix', '后缀', FUNCTION],
    l: ['set phrase', '习用语', PHRASE],
    m: ['number', '数词', QUANTITY],
    mg: ['number morpheme', '数语素', QUANTITY],
    n: ['noun', '名词', NOUN],
    ng: ['noun morpheme', '名语素', NOUN],
    nr: PERSON,
    ns: PLACE,
    nt: ORGANISATION,
    nx: ['foreign word', '外文', NOUN],
    nz: ['proper noun', '专名', NOUN],
    o: ['onomatopoeia', '拟声词', PHRASE],
    p: ['preposition', '介词', FUNCTION],
    q: ['measure', '量词', QUANTITY],
    r: ['pronoun', '代词', SETTING],
    rg: ['pronoun morpheme', '代语素', SETTING],
    s: ['location', '处所词', SETTING],
    t: ['time', '时间词', SETTING],
    tg: ['time morpheme', '时语素', SETTING],
    u: ['particle', '助词', FUNCTION],
    v: ['verb', '动词', VERB],
    vd: ['adverbial verb', '副动词', VERB],
    vg: ['verb morpheme', '动语素', VERB],
    vn: ['verbal noun', '名动词', VERB],
    w: ['punctuation', '标点', PHRASE],
    x: ['non-morpheme', '非语素字', PHRASE],
    y: ['modal particle', '语气词', FUNCTION],
    yg: ['modal morpheme', '语气语素', FUNCTION],
    z: ['descriptive', '状态词', MODIFIER],
  } satisfies Record<string, Look>),
);

const lookOf = (type: string): Look | undefined =>
  ENTITY_TYPES.get(type.toUpperCase()) ?? PARTS_OF_SPEECH.get(type.toLowerCase());

/** "PER" → "person". A type that we do not know keeps its own name. */
export const typeName = (type: string, language: Language): string =>
  lookOf(type)?.[language === 'en' ? 0 : 1] ?? type;

export function useTypeName(): (type: string) => string {
  const language = useLanguage((state) => state.language);
  return (type) => typeName(type, language);
}

/** The red of errors and the amber of doubt, which no type may take. */
const RESERVED_HUES = [27, 78];
const newHues = new Map<string, number>();

/** An OKLCH hue, the same for a type wherever it shows. A new type gets the one farthest from all in use. */
export function typeHue(type: string): number {
  const known = lookOf(type)?.[2] ?? newHues.get(type);
  if (known !== undefined) return known;
  const used = [...RESERVED_HUES, PERSON[2], PLACE[2], ORGANISATION[2], ...newHues.values()].sort(
    (a, b) => a - b,
  );
  const gaps = used.map((hue, index) => (used[index + 1] ?? used[0]! + 360) - hue);
  const widest = gaps.indexOf(Math.max(...gaps));
  const hue = (used[widest]! + gaps[widest]! / 2) % 360;
  newHues.set(type, hue);
  return hue;
}

/** The type's colour as a CSS value, for drawings. The tags outside any name have the type '', and are grey. */
export function typeColour(type: string, tone: 'ink' | 'line'): string {
  if (type === '') return tone === 'ink' ? 'var(--ink-soft)' : 'var(--neutral)';
  return `oklch(var(--tone-${tone}) ${typeHue(type)})`;
}

/** As an element's `style`, gives it and its children the type's `--type-ink`, `--type-line` and `--type-wash`. */
export const typeStyle = (type: string): CSSProperties => ({ '--hue': typeHue(type) }) as CSSProperties;
