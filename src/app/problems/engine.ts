import type { english } from '../../engine/problems.ts';
import type { Translation } from '../../errors.ts';

export default {
  overflow: ({ score }) => `模型的分数溢出（${score}）：权重过大。`,
  noPath: () => '模型的转移分数禁止了句子的所有路径。',
  tooLongToExplain: ({ count, limit }) =>
    `网格最多显示 ${limit} 个词元，这里有 ${count} 个。请一次解释一个句子。`,
  nbest: ({ got, limit }) => `路径数应在 1 到 ${limit} 之间，得到的是 ${got}。`,
  pinAgainstOverride: () => '固定的标签与本句的修正、词典条目或规则匹配相矛盾。',
} satisfies Translation<typeof english>;
