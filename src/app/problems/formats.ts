import type { Translation } from '../../errors.ts';
import type { FILE_WORDINGS, SkippedPart } from '../../formats/problems.ts';
import { numbered, numberedColumns, quote, quoteAll } from '../../formats/quote.ts';

const FORMATS = {
  text: '纯文本',
  csv: '表格',
  html: '网页',
  subtitles: '字幕',
  jsonl: 'JSON 记录',
  conll: 'CoNLL 列',
  'word-tag': '“词/标签”文本',
  'tag-lines': '一行文本、一行标签',
  inline: '带行内标记的文本',
  words: '空格分词文本',
};

const PARTS: Record<SkippedPart, string> = {
  images: '张图片',
  charts: '个图表',
  equations: '个公式',
  objects: '个嵌入对象',
  comments: '条批注',
  deletions: '处修订删除',
  scannedPages: '个没有文字层的页面',
};

const OFFSETS = {
  'code-points': '码点（不含终点）',
  inclusive: '码点（含终点）',
  'utf-16': 'UTF-16 单元',
  'utf-16-inclusive': 'UTF-16 单元（含终点）',
  'utf-8': 'UTF-8 字节',
  tokens: '词元',
  'tokens-inclusive': '词元（含终点）',
};

export default {
  unknownEncoding: ({ encoding }) =>
    `${quote(encoding)} 不是编码名称。应为 utf-8、gb18030、big5、utf-16le 等`,
  notUtf8: () => '这不是 UTF-8 文本，也没有表明编码的字节顺序标记',
  badBytes: ({ encoding }) => `这一行含有不符合 ${encoding} 的字节`,
  cutCharacter: ({ encoding }) => `文件在一个 ${encoding} 字符的中间结束，说明它被截断了`,
  nul: () => '这一行含有不应出现在文本中的 NUL 字符，文件可能已损坏',
  damagedGzip: () => '这个 gzip 文件已损坏或不完整',
  tooManyBytes: ({ megabytes }) => `文件解压后超过 ${megabytes} MB 的上限`,
  tooMuchText: ({ characters, lines }) => `文件超过 ${characters / 1e4} 万字符或 ${lines / 1e4} 万行的上限`,
  recordTooLong: ({ characters }) => `单条记录超过 ${characters / 1e4} 万字符的上限`,

  scan: () => '这是扫描件或图片，没有文字层。请先用 OCRmyPDF、WPS 等工具做文字识别（OCR）',
  password: () => '文件设有密码。请另存一份不带密码的副本',
  passwordOrOld: () => '文件设有密码，或是改了扩展名的旧版 Office 文件。请另存为不带密码的 .docx 或 .xlsx',
  otherDocument: () => '无法读取这种格式。请用 Word 或 WPS 打开，另存为 .docx 或 PDF',
  otherSpreadsheet: () => '无法读取这种格式。请用 Excel 或 WPS 打开，另存为 .xlsx 或 CSV',
  archive: () => '这是压缩包。请先解压，再打开其中的文件',
  dataset: ({ kind }) =>
    `无法读取 ${kind} 数据。请用 pandas 或 Hugging Face Datasets 的 to_json() 另存为 JSON Lines`,
  docBin: () => '无法读取 spaCy 的二进制格式。请把每个 Doc 的 to_json() 各存为一行',
  damaged: ({ kind }) => `这个 ${kind} 文件已损坏，无法读取`,
  readAs: ({ format }) => `已按${FORMATS[format]}读取`,
  notInFormat: ({ format }) => `无法按${FORMATS[format]}读取`,

  skipped: ({ parts }) =>
    `已跳过 ${Object.entries(parts)
      .map(([part, count]) => `${count} ${PARTS[part as SkippedPart]}`)
      .join('、')}`,
  hiddenText: ({ count }) => `已略去 ${count} 个字符的隐藏文字`,
  joinedLines: ({ count }) => `已接合 ${count} 处折行`,
  looksWrapped: () => '文本似乎被硬折行，名称可能被截断',
  lookAlikes: ({ count, from, to }) => `已纠正 ${count} 个形近字符，例如将 ${from} 改为 ${to}`,
  unknownGlyphs: ({ count }) =>
    `字体没有给出 ${count} 个字形对应的字符，名称可能会遗漏。做文字识别（OCR）后才能读取它们`,
  xfaForm: () => '这是 XFA 表单，无法读取其中填写的内容。请先打印为 PDF 再打开',

  chooseColumn: (columns) => `表中有多列，都可能是文本：${numberedColumns(columns)}`,
  noSuchColumn: ({ column, count, ...columns }) =>
    `${count ? `有 ${count} 列` : '没有哪一列'}名为 ${quote(column)}。现有的列：${numberedColumns(columns)}`,
  noSuchSheet: ({ sheet, sheets }) => `没有名为 ${quote(sheet)} 的工作表。现有的工作表：${numbered(sheets)}`,
  noSuchHeader: ({ row }) => `第 ${row} 行是空行或过于靠后，不能作为表头`,
  readSheet: ({ sheet, sheets }) => `已读取工作表 ${quote(sheet)}，共有 ${quoteAll(sheets)}`,
  readColumn: ({ heading, headings }) => `已读取 ${quote(heading)} 列，共有 ${headings.length} 列`,
  header: ({ row, headings }) => `第 ${row} 行视为表头，已跳过：${quoteAll(headings)}`,
  noHeader: ({ row, found }) => `未发现表头，第 ${row} 行（${quote(found)}）按数据读取`,
  titles: ({ rows, found }) => `已跳过表头上方的第 ${rows.join('、')} 行：${quote(found)}`,
  hiddenRows: ({ count }) => `已读取工作表中隐藏的 ${count} 行`,
  tooManyCells: ({ row, count, expected, separator }) =>
    `第 ${row} 行有 ${count} 个单元格，其他行有 ${expected} 个。含有 ${quote(separator)} 的文本请加引号`,
  unclosedQuote: ({ row }) => `第 ${row} 行的引号没有闭合`,
  strayQuote: ({ row }) => `第 ${row} 行单元格开头的引号已按文本读取`,
  mergedLines: ({ row, lastLine }) =>
    `引号把从这里到第 ${lastLine} 行的内容合成了表格的一行（第 ${row} 行），但它们看起来各是一行`,

  noLabels: () => '没有找到标注。应为 JSON 片段、CoNLL 列、标签列、行内标记、“词/标签”文本或空格分词文本',
  unknownKeys: ({ keys }) =>
    `在 ${quoteAll(keys)} 下没有找到片段。片段应有类型，以及起止位置或文本，例如 {"start": 0, "end": 2, "type": "PER"}`,
  numberedTags: ({ key }) =>
    `${quote(key)} 中是数字，而文件没有说明它们代表哪些标签。请把标签写成 "B-PER" 这样的字符串`,
  needsText: () => '这个文件只有标注。请与对应的文本文件一起打开',
  unequalLines: ({ lines, tagLines, tagFile }) =>
    `文本有 ${lines} 行，但 ${tagFile} 中的标签有 ${tagLines} 行`,
  tagCount: ({ tags, tokens }) => `有 ${tokens} 个词元，却有 ${tags} 个标签`,
  expectedTags: ({ found }) => `应为一行 O、B-PER 这样的标签，实际是 ${quote(found)}`,
  expectedTag: ({ found, column }) => `第 ${column} 列应为 O、B-PER 这样的标签，实际是 ${quote(found)}`,
  expectedColumns: ({ found, count }) => `应有 ${count} 列，实际是 ${quote(found)}`,
  expectedWordTag: ({ found }) => `应为“词/标签”，实际是 ${quote(found)}`,
  expectedAnnotation: ({ found }) => `应为 brat 标注，实际是 ${quote(found)}`,
  unclosedMark: ({ found }) => `有标记未闭合，或嵌在另一个标记之内：${quote(found)}`,
  tooManyTags: ({ count }) => `不同的标签超过 ${count} 种`,
  sentenceTokens: ({ found }) =>
    `这些词元是整句，例如 ${quote(found)}，标签无法表明名称的位置。请将标注导出为 JSON`,
  expectedRecord: ({ found }) => `应为 JSON 对象，实际是 ${quote(found)}`,
  badJson: () => '这不是有效的 JSON',
  unclosedJson: () => '从这里开始的 JSON 记录没有闭合',
  noText: ({ keys }) => `记录中应有字符串 "text"，实际的键是 ${quoteAll(keys)}`,
  chooseKey: ({ keys }) => `有多个键可能是文本：${quoteAll(keys)}`,
  spanOutside: ({ start, end, length }) => `片段 ${start}..${end} 为空，或超出了长 ${length} 个码点的文本`,
  spanMismatch: ({ start, end, found, name }) =>
    `片段 ${start}..${end} 对应 ${quote(found)} 而不是 ${quote(name)}，且没有哪种计数方式适合该记录的全部片段`,
  nameNotInText: ({ name }) => `名称 ${quote(name)} 不在其文本中`,
  readKey: ({ key }) => `已从 ${quote(key)} 读取文本`,
  readLabelColumn: ({ column, others }) =>
    `已读取 ${quote(column)} 列的标注，略去了 ${quoteAll(others)} 列的标注`,
  noLabelsIn: ({ column }) => `${quote(column)} 下没有标注`,
  earlierAnnotations: ({ count }) => `有 ${count} 个任务被标注了多次（第一个在这里），已取最新的一次`,
  severalLabelKeys: ({ keys }) => `已合并 ${quoteAll(keys)} 下的全部片段`,
  offsets: ({ convention }) => `片段只有按${OFFSETS[convention]}计数才与文本相符，已按此读取`,
  unsureOffsets: ({ asCodePoints, asUtf16 }) =>
    `按码点计数，有一个片段是 ${quote(asCodePoints)}；如果文件按 UTF-16 单元计数，则是 ${quote(asUtf16)}`,
  unsureEnds: ({ asExclusive, asInclusive }) =>
    `很多片段只有一个字，例如 ${quote(asExclusive)}；如果文件中的片段包含终点，它就是 ${quote(asInclusive)}`,
  locatedNames: () => '没有位置的名称，已在文本中每一处出现的地方标注',
  unlabelledTasks: ({ count }) => `已略去 ${count} 个无人标注的任务，第一个在这里`,
  predictions: () => '文件中没有人工标注，已将模型的预测作为标注',
  withoutLabels: ({ count }) => `有 ${count} 条记录没有标注字段（第一条在这里），已计为不含实体`,
  brokenSpans: ({ count }) => `已略去 ${count} 个不连续的片段，第一个在这里`,
  passedOver: ({ count, found }) => `已跳过 ${count} 行，例如 ${quote(found)}`,
} satisfies Translation<typeof FILE_WORDINGS>;
