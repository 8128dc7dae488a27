import type { Translation } from '../../errors.ts';
import type { english } from '../../mask/problems.ts';

function listOf({ pictures, files, pivotTables }: Parameters<typeof english.uncheckedKept>[0]): string {
  const counts = [
    pictures && `${pictures} 张图片`,
    files && `${files} 个嵌入文件`,
    pivotTables && `${pivotTables} 个数据透视表`,
  ];
  return counts.filter(Boolean).join('、');
}

export default {
  tagsEveryWord: ({ model }) => `${model} 会标注每一个词。请改用识别专名的模型来脱敏。`,
  unknownType: ({ type, types }) => `没有 ${type} 这个类型。可选的类型有 ${types.join('、')}。`,
  noSuchColumn: ({ column, columns }) =>
    `没有哪个表格有“${column}”这一列。${columns.length > 0 ? `现有的列是 ${columns.join('、')}。` : ''}`,
  encodedMail: () => '这是邮件或网页存档，其中的文字经过编码。请另存为文本或 PDF。',
  packageTooLarge: ({ megabytes }) =>
    `它的文字和格式信息超过 ${megabytes} MB，无法脱敏。请拆分文件，或把工作表另存为 CSV。`,
  batchTooLarge: ({ characters, cells }) =>
    `一次最多处理 ${characters / 1e4} 万字、${cells / 1e4} 万个单元格。请减少或拆分文件。`,
  failed: ({ cause }) => `无法脱敏：${cause}。`,
  survivor: ({ name, where }) =>
    `副本${where && `的 ${where} `}中仍有“${name}”，因此没有生成副本。请先从原件中删去它。`,
  textCopy: () => '它的副本是纯文本，不含版式和图片。',
  keptColumns: ({ columns }) => `这些列没有脱敏：${columns.join('、')}。`,
  uncheckedRemoved: (counts) => `已移除无法检查的内容：${listOf(counts)}。`,
  uncheckedKept: (counts) => `保留了无法检查的内容：${listOf(counts)}。`,
  notAKey: () => '这不是对照表：它没有 placeholder 和 name 这两列。',
  halfARow: () => '对照表的每一行都需要占位符和名称。',
  twoNames: ({ placeholder }) => `对照表给 ${placeholder} 列了两个名称。`,
} satisfies Translation<typeof english>;
