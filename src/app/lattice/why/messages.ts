import type { InputEffect, Reading } from '../../../engine/why/types.ts';
import { defineMessages } from '../../i18n/index.ts';
import { typeName } from '../../ui/index.ts';
import { aType, zhType } from '../messages.ts';

type Type = string | null;

/** Where an input lies, seen from the text that is asked about. */
export type Place = 'whole' | 'inside' | 'before' | 'after' | 'across' | 'around';

const list = (items: string[], language: string): string => new Intl.ListFormat(language).format(items);

/** Chinese takes a space before a figure, and none before a word. */
const spaced = (chance: string): string => chance.replace(/^\d/, ' $&');

/** Punctuation that the sentence holds must not pass for the answer's own. */
const quoted = (text: string): string => (/^[\p{L}\p{N}]+$/u.test(text) ? text : `"${text}"`);

const PLACES = {
  en: {
    whole: 'itself',
    inside: 'inside it',
    before: 'before it',
    after: 'after it',
    across: 'across its edge',
    around: 'around it',
  },
  zh: {
    inside: '其中的',
    before: '前面的',
    after: '后面的',
    across: '跨过它边界的',
    around: '包含它的',
  },
};

const en = {
  prompt: 'Select any part of the sentence to ask why it is tagged as it is.',
  loading: 'Working out why',
  withoutPins: 'These figures are with nothing pinned.',
  title(text: string, type: Type, isShown: boolean): string {
    if (type === null) return isShown ? `Why is ${text} not a name?` : `Why not leave ${text} untagged?`;
    return `Why is ${text} ${isShown ? '' : 'not '}${aType(type)}?`;
  },
  others: 'Ask about another reading',
  whyNot: 'Why not',
  shortOption: (type: Type) => `${type === null ? 'untagged' : aType(type)}?`,
  option: (type: Type, isShown: boolean) =>
    `Why ${isShown ? '' : 'not '}${type === null ? 'untagged' : aType(type)}?`,

  decided: {
    user: (text: string, type: Type) =>
      type === null
        ? `Your correction decides it: ${text} is not a name.`
        : `Your correction decides it: ${text} is ${aType(type)}.`,
    dictionary: (text: string, type: Type) =>
      type === null
        ? `Your dictionary decides it: it says that ${text} is never a name.`
        : `Your dictionary decides it: it lists ${text} as ${aType(type)}.`,
    pattern: (text: string, type: Type) => `A pattern decides it: ${text} has the form of ${aType(type)}.`,
  },
  elsewhere: (text: string, type: string) => `${text} is ${aType(type)} elsewhere in this document.`,
  hinted: (isTipped: boolean, chance: string) =>
    `${isTipped ? 'That decides it here, and puts' : 'That puts'} the chance at ${chance}.`,
  model: (alone: boolean): string => (alone ? 'On its own, the model' : 'The model'),
  nearlyCertain: 'over 99%',
  nearlyNone: 'under 0.1%',
  sure: (model: string, chance: string, rival: string, rivalChance: string) =>
    `${model} is ${chance} sure; the rival is ${rival} (${rivalChance}).`,
  prefersRival: (model: string, chance: string, rival: string, rivalChance: string) =>
    `${model} gives that ${chance}, and prefers ${rival} (${rivalChance}).`,
  onlyReading: (model: string) => `${model} allows no other reading here.`,
  impossible: (type: Type) =>
    type === null
      ? 'The model cannot leave this untagged.'
      : `The model itself has no way to tag this as ${aType(type)}.`,
  reading({ names }: Reading, askedText: string): string {
    if (names.length === 0) return 'no name at all';
    return list(
      names.map(({ text, type }) => (text === askedText ? aType(type) : `${text} as ${aType(type)}`)),
      'en',
    );
  },
  strongest: (isFor: boolean, input: string, chance?: string) =>
    `The strongest clue ${isFor ? 'for' : 'against'} it is ${input}${chance ? `: with that hidden, the chance would be ${chance}` : ', though no one clue decides it'}.`,
  next: (input: string) => `Next comes ${input}.`,
  counter: (input: string) => `On the other side is ${input}.`,
  noSingleCause: 'No single input accounts for that.',
  input({ kind, text, listedAs }: InputEffect, place: Place): string {
    const noun = kind === 'bigram' ? 'pair' : kind === 'word' || [...text].length > 1 ? 'word' : 'character';
    const listing = listedAs ? `listed as ${list(listedAs.map(aType), 'en')}` : "in the model's word list";
    return `the ${noun} ${quoted(text)} ${PLACES.en[place]}${kind === 'word' ? ` (${listing})` : ''}`;
  },
  unknown: (texts: string[]) =>
    `The model does not know ${list(texts.map(quoted), 'en')}, so it goes by the context.`,

  figure: 'The effect of hiding each input',
  kinds: { token: 'character', bigram: 'pair', word: 'listed word' },
  listedAs: (types: string[]) => ` (${types.map((type) => typeName(type, 'en')).join(', ')})`,
  unknownMark: 'unknown to the model',
  method: 'The effect of hiding one input, in log odds: +\u00a0for, −\u00a0against.',
  gap: (leads: boolean, total: string, emissions: string, transitions: string) =>
    `Its path ${leads ? 'leads' : 'trails'} the rival's by ${total}: emissions ${emissions}, transitions ${transitions}.`,
  gapTerms: 'Emissions score a tag at its character. Transitions score a tag after another.',
  betweenSentences: ' ',
};

const zh: typeof en = {
  prompt: '选中句子的任意部分，就能问它为什么这样标注。',
  loading: '正在分析原因',
  withoutPins: '这些是不固定任何标签时的数字。',
  title(text, type, isShown) {
    if (type === null) return isShown ? `“${text}”为什么不是专名？` : `“${text}”为什么不能不标？`;
    return `“${text}”为什么${isShown ? '' : '不'}是${zhType(type)}？`;
  },
  others: '换一种读法来问',
  whyNot: '为什么不是',
  shortOption: (type) => `${zhType(type)}？`,
  option: (type, isShown) => `为什么${isShown ? '' : '不'}是${zhType(type)}？`,

  decided: {
    user: (text, type) =>
      `这是由你的修正决定的：“${text}”${type === null ? '不是专名' : `是${zhType(type)}`}。`,
    dictionary: (text, type) =>
      `这是由你的词典决定的：“${text}”${type === null ? '不是专名' : `是${zhType(type)}`}。`,
    pattern: (text, type) => `这是由规则决定的：“${text}”符合${zhType(type)}的格式。`,
  },
  elsewhere: (text, type) => `“${text}”在本文别处是${zhType(type)}。`,
  hinted: (isTipped, chance) =>
    `${isTipped ? '这一点在此起了决定作用，' : ''}计入之后的概率是${spaced(chance)}。`,
  model: (alone) => (alone ? '单凭自己判断，模型' : '模型'),
  nearlyCertain: '99% 以上',
  nearlyNone: '不到 0.1%',
  sure: (model, chance, rival, rivalChance) =>
    `${model}的把握是${spaced(chance)}，与之竞争的读法是${rival}（${rivalChance}）。`,
  prefersRival: (model, chance, rival, rivalChance) =>
    `${model}认为这种读法的概率是${spaced(chance)}，它更倾向于${rival}（${rivalChance}）。`,
  onlyReading: (model) => `${model}在此不允许其他读法。`,
  impossible: (type) =>
    type === null ? '模型无法不标注这段文字。' : `模型本身无法把它标成${zhType(type)}。`,
  reading({ names }, askedText) {
    if (names.length === 0) return '不把它当作专名';
    return names
      .map(({ text, type }) =>
        text === askedText ? `把它当作${zhType(type)}` : `把“${text}”当作${zhType(type)}`,
      )
      .join('、');
  },
  strongest: (isFor, input, chance) =>
    `${isFor ? '最有力的依据' : '最不利的因素'}是${input}${chance ? `：遮住它，概率就变为${spaced(chance)}` : '，但单凭哪一项都改变不了结果'}。`,
  next: (input) => `其次是${input}。`,
  counter: (input) => `起相反作用的是${input}。`,
  noSingleCause: '没有哪一项输入能单独解释这个结果。',
  input({ kind, text, listedAs }, place) {
    const noun = kind === 'bigram' ? '字对' : kind === 'word' || [...text].length > 1 ? '词' : '字';
    const listing = listedAs ? `词表把它列为${listedAs.map(zhType).join('、')}` : '在模型的词表里';
    const named = place === 'whole' ? `“${text}”这个${noun}本身` : `${PLACES.zh[place]}${noun}“${text}”`;
    return kind === 'word' ? `${named}（${listing}）` : named;
  },
  unknown: (texts) => `模型不认识${texts.map((text) => `“${text}”`).join('')}，只能依靠上下文。`,

  figure: '遮住每项输入的效果',
  kinds: { token: '字', bigram: '字对', word: '词表词' },
  listedAs: (types) => `（${types.map(zhType).join('、')}）`,
  unknownMark: '模型不认识',
  method: '遮住一项输入的效果（对数几率）：+ 支持，− 反对。',
  gap: (leads, total, emissions, transitions) =>
    `它的路径比对手${leads ? '高' : '低'} ${total} 分：发射分 ${emissions}，转移分 ${transitions}。`,
  gapTerms: '发射分评价一个字取某个标签，转移分评价一个标签接另一个。',
  betweenSentences: '',
};

export const useWhyWording = defineMessages({ en, zh });

export type WhyWording = typeof en;
