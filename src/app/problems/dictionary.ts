import type { Translation } from '../../errors.ts';
import type { DICTIONARY_WORDINGS } from '../../formats/dictionary-problems.ts';

export default {
  noType: ({ name }) => `“${name}”没有类型。请在其后加制表符或逗号，再写类型；写 O 表示禁止`,
  longName: ({ length }) => `名称超过 ${length} 个字符`,
  columns: ({ count }) => `应为名称和类型两列，实际有 ${count} 列`,
  typeFirst: () => '应先写名称，再写类型',
  badType: ({ type }) => `“${type}”不能用作类型名`,
  otherType: ({ line }) => `第 ${line} 行已给这个名称指定了另一种类型`,
  header: ({ text }) => `已跳过表头“${text}”`,
  notes: () => '类型之后的各列视为备注，已跳过',
  frequency: ({ name, number }) =>
    `按 jieba 的写法，${number} 被视为“${name}”的词频。如果它是名称的一部分，请在类型前用制表符分隔`,
} satisfies Translation<typeof DICTIONARY_WORDINGS>;
