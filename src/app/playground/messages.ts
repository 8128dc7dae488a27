import { defineMessages } from '../i18n/index.ts';

export const usePlaygroundWording = defineMessages({
  en: {
    toy: 'Toy',
    toys: { small: '3 positions, 2 tags', large: '5 positions, 5 tags' },
    intros: {
      small: 'Change any score below, and everything follows.',
      large: 'The emissions alone spell an illegal sequence, which the transitions mend.',
    },
    reset: 'Reset the scores',
    emissions: 'Emissions',
    transitions: 'Transitions (row → column)',
    emissionOf: (token: string, tag: string) => `Emission of ${tag} at ${token}`,
    badScore: (limit: number) =>
      `Enter a number from −${limit} to ${limit}. Until then, the last one stands.`,
    everyPath: (count: number) => `All ${count} paths`,
    columns: ['path', 'emissions', 'transitions', 'score', 'probability'],
    pooled: 'Log-sum-exp of all paths',
    forward: "the forward algorithm's log Z",
    highest: 'Highest of all paths',
    viterbi: "Viterbi's best score",
    moral:
      'Both recursions reach these without listing a path: their work grows with positions × tags², while the paths number tags to the power of positions.',
  },
  zh: {
    toy: '示例',
    toys: { small: '3 个位置，2 个标签', large: '5 个位置，5 个标签' },
    intros: {
      small: '修改下方任意分数，其余结果随之更新。',
      large: '只看发射分会得到非法序列，转移分把它纠正过来。',
    },
    reset: '恢复初始分数',
    emissions: '发射分',
    transitions: '转移分（行 → 列）',
    emissionOf: (token, tag) => `“${token}”处 ${tag} 的发射分`,
    badScore: (limit) => `请输入 −${limit} 到 ${limit} 之间的数；在此之前沿用上一个值。`,
    everyPath: (count) => `全部 ${count} 条路径`,
    columns: ['路径', '发射分', '转移分', '得分', '概率'],
    pooled: '所有路径得分的 log-sum-exp',
    forward: '前向算法得到的 log Z',
    highest: '所有路径得分的最大值',
    viterbi: '维特比算法得到的最高分',
    moral: '两种递推都无需列出任何路径：计算量随“位置数 × 标签数²”增长，而路径总数是标签数的“位置数”次方。',
  },
});
