import { defineMessages } from '../i18n/index.ts';
import { formatCount, plural } from '../ui/format.ts';

export const useReportMessages = defineMessages({
  en: {
    title: 'Report',
    of: (part: number, whole: number) => `${formatCount(part)} of ${formatCount(whole)}`,
    learnt: 'of your labels learnt',
    missed: 'Not learnt',
    noName: 'no name',
    f1: (spans: number) => `F1 on ${plural(spans, 'held-out span')}`,
    noF1: (spans: number) => `No F1: the dev set has only ${plural(spans, 'span')}.`,
    worse: 'It scores below the model that you started from. Try more text, or a lower learning rate.',
    kept: 'old names kept in other text',
    otherText: (base: string, sentences: number, added: number) =>
      `The other text is ${sentences} made-up sentences, in which it also finds ${plural(added, 'name')} that ${base} does not. They are full of close calls, so real text changes less.`,
    size: 'to download',
    changes: 'What changed in your documents',
    changesHint: (base: string, unchanged: number) =>
      `The new model against ${base}, each without your corrections or dictionary. ${plural(unchanged, 'name')} stayed the same.`,
    partly: (compared: number, characters: number) =>
      `The first ${formatCount(compared)} of ${formatCount(characters)} characters were compared.`,
    kinds: { gained: 'Gained', lost: 'Lost', retyped: 'Retyped', moved: 'Other edges' },
    kind: 'Kind of change',
    more: (count: number) => `Show more (${formatCount(count)} left)`,
    gone: 'That text has been changed or closed since the report was made.',
  },
  zh: {
    title: '训练报告',
    of: (part, whole) => `${formatCount(part)} / ${formatCount(whole)}`,
    learnt: '你的标注已学会',
    missed: '尚未学会',
    noName: '不是名称',
    f1: (spans) => `F1，基于 ${formatCount(spans)} 处留出的标注`,
    noF1: (spans) => `验证集只有 ${formatCount(spans)} 处标注，因此不给出 F1。`,
    worse: '新模型的分数低于原模型。请增加文本，或降低学习率。',
    kept: '其他文本中原有的名称得以保留',
    otherText: (base, sentences, added) =>
      `其他文本是 ${sentences} 个随机生成的句子，新模型在其中还比 ${base} 多找到 ${formatCount(added)} 个名称。这些句子多有模棱两可之处，真实文本的变化会更小。`,
    size: '文件大小',
    changes: '你的文档中有哪些变化',
    changesHint: (base, unchanged) =>
      `新模型与 ${base} 的对比，均不含你的修正和词典。${formatCount(unchanged)} 个名称没有变化。`,
    partly: (compared, characters) =>
      `共 ${formatCount(characters)} 字，比较了前 ${formatCount(compared)} 字。`,
    kinds: { gained: '新增', lost: '丢失', retyped: '类型改变', moved: '边界改变' },
    kind: '变化的种类',
    more: (count) => `显示更多（还有 ${formatCount(count)} 处）`,
    gone: '报告生成之后，这段文本已被修改或关闭。',
  },
});
