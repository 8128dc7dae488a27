import type { Role, Scheme } from '../../crf/scheme.ts';
import type { LatticeToken, Override } from '../../engine/types.ts';
import { defineMessages } from '../i18n/index.ts';
import { formatCount, typeName } from '../ui/index.ts';

/** A tag's role, or undefined where its type has only one tag, which then stands for any place in a name. */
function roleOf({ roles, types, tagsOfType }: Scheme, tag: number): Role | undefined {
  return roles[tag] === 'I' && tagsOfType.get(types[tag]!)!.length === 1 ? undefined : roles[tag];
}

function roleKey(scheme: Scheme, meanings: Record<Role, string>): string {
  const used = new Set(scheme.roles.map((_, tag) => roleOf(scheme, tag)));
  return (['B', 'I', 'E', 'S', 'O'] as const)
    .flatMap((role) => (used.has(role) ? `${role} ${meanings[role]}` : []))
    .join(' · ');
}

/** "a person", "an organisation", "no name" */
export function aType(type: string | null): string {
  if (type === null) return 'no name';
  const name = typeName(type, 'en');
  return `${/^[aeiou]/i.test(name) ? 'an' : 'a'} ${name}`;
}

export const zhType = (type: string | null): string => (type === null ? '普通文字' : typeName(type, 'zh'));

const ROLES = {
  en: { B: 'begin', I: 'inside', E: 'end', S: 'single', O: 'outside any name' },
  zh: { B: '开头', I: '中间', E: '结尾', S: '单字', O: '不是专名' },
};

export const useWording = defineMessages({
  en: {
    title: 'Lattice',
    close: 'Close the lattice',
    empty: 'Select a sentence to see why each of its tags won.',
    gridLabel: (view: string) =>
      `Lattice of tags by position: ${view}. Arrow keys move, and Enter pins a cell.`,
    cell: (token: string, tag: string, value: string, onPath: boolean) =>
      `${token}, ${tag}: ${value}${onPath ? ', on the best path' : ''}`,
    token: ({ text, added }: LatticeToken) =>
      added ? { padding: '‹pad›', begin: '‹begin›', end: '‹end›' }[added] : text.trim() || '‹space›',
    type: (type: string) => typeName(type, 'en'),
    tagMeaning(scheme: Scheme, tag: number): string {
      const [role, type] = [roleOf(scheme, tag), typeName(scheme.types[tag]!, 'en')];
      return role === 'O' ? ROLES.en.O : role ? `${type}: ${ROLES.en[role]}` : type;
    },
    roleKey: (scheme: Scheme) => roleKey(scheme, ROLES.en),
    hint: 'Point at a cell to see where its number comes from. Click it to pin that tag.',
    unknown: 'Not in the vocabulary',
    view: 'Scores to show',
    views: { marginals: 'Probability', emissions: 'Emission', viterbi: 'Viterbi', forward: 'Forward' },
    captions: {
      marginals: 'How likely each tag is. Figures mark the doubt.',
      emissions: 'What the LSTM gives each tag, before the CRF weighs its neighbours.',
      viterbi: 'The score of the best path up to each cell. Thin lines point back along it.',
      forward: 'The log-sum-exp of all the paths up to each cell. At END it is log Z.',
    },
    relative: "They are large, so each column's best is subtracted.",
    withoutLabels: 'The labels are left out.',
    onlyThroughPins: 'These figures are given the pins.',
    known({ source, type }: Override, text: string): string {
      if (source === 'document')
        return `${text} is ${aType(type)} elsewhere in the document, and gets a bonus.`;
      const origin = { user: 'Your correction', dictionary: 'Your dictionary', pattern: 'A pattern' }[source];
      return `${origin} makes ${text} ${aType(type)}.`;
    },
    moreKnown: (count: number) => `${count} more apply.`,
    givenPins: (figure: string, pins: number) =>
      pins === 0 ? figure : `${figure} given the pin${pins > 1 ? 's' : ''}`,
    others: 'others',
    paths: {
      best: 'best path',
      gold: 'gold',
      rival: 'rival',
      asked: 'asked about',
      chosen: 'chosen path',
      greedy: 'highest emissions',
    },
    pinnedPath: 'best with the pins',
    allTags: (count: number) => `All ${count} tags`,

    explore: 'Explore',
    toolNames: {
      why: 'Explanation',
      lstm: 'Inside the LSTM',
      greedy: 'Without CRF',
      transitions: 'Transitions',
      steps: 'Step through',
      paths: 'Top paths',
    },
    savePicture: 'Save the picture (SVG)',
    saveNumbers: 'Save the numbers (JSON)',
    link: {
      make: 'Copy a link to this sentence',
      label: 'Link to this sentence',
      copied: 'Copied.',
      privacy: 'Whoever has the link can read the sentence. It follows the #, which no server is sent.',
      close: 'Hide the link',
    },
    part: (start: number, end: number) =>
      `This sentence is long: here are characters ${formatCount(start + 1)}–${formatCount(end)}, decoded on their own.`,
    earlier: 'Earlier',
    later: 'Later',
  },
  zh: {
    title: '网格',
    close: '关闭网格',
    empty: '选中一个句子，看看每个标签为何胜出。',
    gridLabel: (view) => `位置与标签的网格：${view}。方向键移动，回车键固定单元格。`,
    cell: (token, tag, value, onPath) => `${token}，${tag}：${value}${onPath ? '，在最优路径上' : ''}`,
    token: ({ text, added }) =>
      added ? { padding: '‹填充›', begin: '‹句首›', end: '‹句尾›' }[added] : text.trim() || '‹空格›',
    type: (type) => typeName(type, 'zh'),
    tagMeaning(scheme, tag) {
      const [role, type] = [roleOf(scheme, tag), typeName(scheme.types[tag]!, 'zh')];
      if (role === 'O') return ROLES.zh.O;
      return role === 'S' ? `单字${type}` : type + (role ? ROLES.zh[role] : '');
    },
    roleKey: (scheme) => roleKey(scheme, ROLES.zh),
    hint: '指向单元格，查看数字从何而来；单击可固定该标签。',
    unknown: '不在词表中',
    view: '显示的分数',
    views: { marginals: '概率', emissions: '发射', viterbi: '维特比', forward: '前向' },
    captions: {
      marginals: '每个字取各个标签的概率。有疑问处才标出数字。',
      emissions: 'LSTM 给每个标签的分数，CRF 尚未考虑前后标签。',
      viterbi: '到达每个单元格的最优路径的分数；细线是回溯指针。',
      forward: '到达每个单元格的所有路径的 log-sum-exp；到 END 即为 log Z。',
    },
    relative: '分数很大，已减去各列的最高分。',
    withoutLabels: '未计入标注。',
    onlyThroughPins: '这些数字以固定点为前提。',
    known({ source, type }, text) {
      const name = zhType(type);
      if (source === 'document') return `“${text}”在本文别处是${name}，因此得到加分。`;
      return `“${text}”由${{ user: '你的修正', dictionary: '你的词典', pattern: '规则' }[source]}定为${name}。`;
    },
    moreKnown: (count) => `（另有 ${count} 处）`,
    givenPins: (figure, pins) => (pins === 0 ? figure : `固定后 ${figure}`),
    others: '其余',
    paths: {
      best: '最优路径',
      gold: '标准答案',
      rival: '对手',
      asked: '所问的读法',
      chosen: '所选路径',
      greedy: '最高发射分',
    },
    pinnedPath: '固定后的最优路径',
    allTags: (count) => `全部 ${count} 个标签`,

    explore: '深入',
    toolNames: {
      why: '解释',
      lstm: 'LSTM 内部',
      greedy: '去掉 CRF',
      transitions: '转移矩阵',
      steps: '逐步演示',
      paths: '候选路径',
    },
    savePicture: '保存图片（SVG）',
    saveNumbers: '保存数据（JSON）',
    link: {
      make: '复制这句话的链接',
      label: '这句话的链接',
      copied: '已复制。',
      privacy: '拿到链接的人能看到这句话。句子放在 # 之后，不会发给任何服务器。',
      close: '隐藏链接',
    },
    part: (start, end) => `句子很长，此处单独解码第 ${formatCount(start + 1)}–${formatCount(end)} 字。`,
    earlier: '上一段',
    later: '下一段',
  },
});

export type Wording = ReturnType<typeof useWording>;
