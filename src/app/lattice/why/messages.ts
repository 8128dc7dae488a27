import type { InputEffect, Reading } from '../../../engine/why/types.ts';
import { defineMessages } from '../../i18n/index.ts';
import { typeName } from '../../ui/index.ts';

type Type = string | null;

const list = (items: string[], language: string): string => new Intl.ListFormat(language).format(items);

/** "a person", "an organisation", "no name" */
function aType(type: Type): string {
  if (type === null) return 'no name';
  const name = typeName(type, 'en');
  return `${/^[aeiou]/i.test(name) ? 'an' : 'a'} ${name}`;
}

const zhType = (type: Type): string => (type === null ? '普通文字' : typeName(type, 'zh'));

const en = {
  prompt: 'Select any part of the sentence to ask why it is, or is not, a name.',
  loading: 'Working out why',
  title(text: string, type: Type, isShown: boolean): string {
    if (type === null) return isShown ? `Why is ${text} not a name?` : `Why not leave ${text} untagged?`;
    return `Why is ${text} ${isShown ? '' : 'not '}${aType(type)}?`;
  },
  others: 'Ask about another reading',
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
  elsewhere: (text: string, type: string, tipped: boolean) =>
    `${text} is ${aType(type)} elsewhere in this document, ${tipped ? 'and that decides it here' : 'which adds weight to that reading'}.`,
  model: (alone: boolean): string => (alone ? 'On its own, the model' : 'The model'),
  nearlyCertain: 'over 99%',
  nearlyNone: 'under 0.1%',
  sure: (model: string, chance: string, rival: string, rivalChance: string) =>
    `${model} is ${chance} sure. Its next best reading is ${rival} (${rivalChance}).`,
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
  causes: (isFor: boolean, first: string, second?: string, counter?: string) =>
    `The strongest clue ${isFor ? 'for' : 'against'} it is ${first}${second ? `, then ${second}` : ''}.${counter ? ` Pointing the other way is ${counter}.` : ''}`,
  noSingleCause: 'Hiding any one input hardly changes that.',
  input({ kind, text, listedAs }: InputEffect): string {
    if (kind === 'bigram') return `the character pair ${text}`;
    if (kind === 'token') return `the ${[...text].length > 1 ? 'word' : 'character'} ${text}`;
    return listedAs
      ? `the word ${text} (listed as ${list(listedAs.map(aType), 'en')})`
      : `the word ${text} (in its word list)`;
  },
  unknown: (texts: string[]) => `It does not know ${list(texts, 'en')}, so it goes by the context.`,

  figure: 'The effect of hiding each input',
  for: 'for',
  against: 'against',
  matched: 'Listed words here:',
  kinds: { token: 'character', bigram: 'pair', word: 'listed word' },
  listedAs: (types: string[]) => ` (${types.map((type) => typeName(type, 'en')).join(', ')})`,
  unknownMark: 'unknown',
  method: 'Each bar is the effect of hiding one input:',
  everyInput: (count: number) => `The figures for all ${count} inputs`,
  units:
    'Each is how far the log odds fall when that input alone is hidden. The inputs overlap, so these do not add up.',
  gap: (leads: boolean, total: string, emissions: string, transitions: string) =>
    `Its best path ${leads ? 'leads' : 'trails'} the rival's by ${total} points: ${emissions} from emissions (how the characters look) and ${transitions} from transitions (which tag follows which).`,
  betweenSentences: ' ',
};

const zh: typeof en = {
  prompt: '选中句子的任意部分，就能问它为什么是（或不是）专名。',
  loading: '正在分析原因',
  title(text, type, isShown) {
    if (type === null) return isShown ? `“${text}”为什么不是专名？` : `“${text}”为什么不能不标？`;
    return `“${text}”为什么${isShown ? '' : '不'}是${zhType(type)}？`;
  },
  others: '换一种读法来问',
  option: (type, isShown) => `为什么${isShown ? '' : '不'}是${zhType(type)}？`,

  decided: {
    user: (text, type) =>
      `这是由你的修正决定的：“${text}”${type === null ? '不是专名' : `是${zhType(type)}`}。`,
    dictionary: (text, type) =>
      `这是由你的词典决定的：“${text}”${type === null ? '不是专名' : `是${zhType(type)}`}。`,
    pattern: (text, type) => `这是由规则决定的：“${text}”符合${zhType(type)}的格式。`,
  },
  elsewhere: (text, type, tipped) =>
    `“${text}”在本文别处是${zhType(type)}，${tipped ? '这一点在此起了决定作用' : '这为该读法加了分'}。`,
  model: (alone) => (alone ? '单凭自己判断，模型' : '模型'),
  nearlyCertain: '99% 以上',
  nearlyNone: '不到 0.1%',
  sure: (model, chance, rival, rivalChance) =>
    `${model}的把握是 ${chance}，第二种读法是${rival}（${rivalChance}）。`,
  prefersRival: (model, chance, rival, rivalChance) =>
    `${model}认为这种读法的概率是 ${chance}，它更倾向于${rival}（${rivalChance}）。`,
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
  causes: (isFor, first, second, counter) =>
    `${isFor ? '最有力的依据' : '最不利的因素'}是${first}${second ? `，其次是${second}` : ''}。${counter ? `${isFor ? '不利' : '有利'}的则是${counter}。` : ''}`,
  noSingleCause: '遮住任何一项输入，结果都几乎不变。',
  input({ kind, text, listedAs }) {
    if (kind === 'bigram') return `字对“${text}”`;
    if (kind === 'token') return `“${text}”这个${[...text].length > 1 ? '词' : '字'}`;
    return listedAs ? `词表中的${listedAs.map(zhType).join('、')}“${text}”` : `词表中的词“${text}”`;
  },
  unknown: (texts) => `它不认识${texts.map((text) => `“${text}”`).join('')}，只能依靠上下文。`,

  figure: '遮住每项输入的效果',
  for: '支持',
  against: '反对',
  matched: '此处命中的词表词：',
  kinds: { token: '字', bigram: '字对', word: '词表词' },
  listedAs: (types) => `（${types.map(zhType).join('、')}）`,
  unknownMark: '未收录',
  method: '每根柱子是遮住一项输入的效果：',
  everyInput: (count) => `全部 ${count} 项输入的数值`,
  units: '每个数是只遮住该项输入时对数几率的降幅。各项输入彼此重叠，所以不能相加。',
  gap: (leads, total, emissions, transitions) =>
    `它的最佳路径比对手${leads ? '高' : '低'} ${total} 分：${emissions} 来自发射分（各个字像什么），${transitions} 来自转移分（哪个标签接哪个）。`,
  betweenSentences: '',
};

export const useWhyWording = defineMessages({ en, zh });

export type WhyWording = typeof en;
