import type { english } from '../../engine/problems.ts';
import type { Translation } from '../../errors.ts';

export default {
  overflow: ({ score }) => `模型的分数溢出（${score}）：权重过大。`,
  workerCrashed: ({ cause }) => `标注线程崩溃：${cause}。`,
  disposed: () => '此标注器已被释放。',
  noPath: () => '模型的转移分数禁止了句子的所有路径。',
  tooLongToExplain: ({ count, limit }) =>
    `网格最多显示 ${limit} 个词元，这里有 ${count} 个。请一次解释一个句子。`,
  nbest: ({ got, limit }) => `路径数应在 1 到 ${limit} 之间，得到的是 ${got}。`,
  pinAgainstOverride: () => '固定的标签与本句的修正、词典条目或规则匹配相矛盾。',
  nothingAsked: ({ start, end }) => `模型在这句话的第 ${start} 到 ${end} 位之间没有读到任何内容，无从解释。`,
  questionTooLong: ({ limit }) => `要解释的名称最多 ${limit} 个字词。`,
  unknownTag: ({ tag, tags }) => `模型没有“${tag}”这个标签。它的标签有 ${tags.join('、')}。`,
  pinOutside: ({ position, last }) => `固定点的位置应在 0 到 ${last} 之间，实为 ${position}。`,
  twoPins: ({ position, tags }) => `固定点互相矛盾：位置 ${position} 不能既是 ${tags.join(' 又是 ')}。`,
  noSteps({ from, to }) {
    const [start, end] = [from, to].map((pin) => pin && `位置 ${pin.position} 的 ${pin.tag}`);
    return `固定点无法成立：从${start ?? '句首'}到${end ?? '句尾'}没有合法的转移。`;
  },
  unknownType: ({ type, types }) => `模型没有“${type}”这个类型。它的类型有 ${types.join('、')}。`,
} satisfies Translation<typeof english>;
