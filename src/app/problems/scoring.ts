import type { Translation } from '../../errors.ts';
import type { SCORING_WORDINGS } from '../../scoring/problems.ts';

export default {
  notTypeMap: () => '应为列出各类型写法的 JSON，例如 {"PER": ["nr", "name"]}',
  listedTwice: ({ source, earlier, target }) => `“${source}”同时列在 ${earlier} 和 ${target} 之下`,
  mapped: ({ renamed, dropped }) =>
    [
      renamed.length > 0 && `类型已按含义对应：${renamed.join('、')}`,
      dropped.length > 0 && `以下类型计为非实体：${dropped.join('、')}`,
    ]
      .filter(Boolean)
      .join('。'),
} satisfies Translation<typeof SCORING_WORDINGS>;
