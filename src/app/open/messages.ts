import { describeSkipped, type Extracted, type SkippedPart } from '../../formats/read/extract.ts';
import { defineMessages } from '../i18n/index.ts';

const PARTS_ZH: Record<SkippedPart, string> = {
  images: '张图片',
  charts: '个图表',
  equations: '个公式',
  objects: '个嵌入对象',
  comments: '条批注',
  headers: '个页眉或页脚',
  deletions: '处修订删除',
  scannedPages: '页没有文字层的页面',
};

export const useMessages = defineMessages({
  en: {
    questions: {
      encoding: (name: string) =>
        `${name} is not UTF-8 text. Choose the encoding in which it reads correctly.`,
      column: (name: string) => `${name} has several columns. Choose the one that holds the text.`,
      otherColumn: (name: string) => `Choose the column of ${name} that holds the text.`,
      malformed: (name: string) => `${name} could not be read.`,
    },
    advice: {
      scan: (name: string) =>
        `${name} has no text layer: it is a scan or a picture. Run OCR on it first, for example with OCRmyPDF or WPS.`,
      password: (name: string) =>
        `${name} has a password, or is an old .doc file renamed. Save a copy as .docx or PDF without a password.`,
      spreadsheet: (name: string) => `${name} is a spreadsheet. Save the sheet as “CSV UTF-8” and open that.`,
      unsupported: (name: string) =>
        `${name} is in a format that cannot be read. Open it in Word or WPS, and save it as .docx or PDF.`,
    },
    asText: 'Open as plain text',
    forAll: (count: number) => `Use my choice for all ${count} such files`,
    leave: "Don't open",
    reading: (name: string) => `Reading ${name}…`,
    empty: (name: string) => `${name} has no text.`,
    tooLarge: (megabytes: number) =>
      `The page opens files of up to ${megabytes} MB. Tag this one on the command line: zhuanming tag FILE`,
    readColumn: (name: string, heading: string) => `${name}: read the column “${heading}”.`,
    chooseColumn: 'Choose another',
    skipped: (name: string, skipped: Extracted['skipped']) => `${name}: skipped ${describeSkipped(skipped)}.`,
  },
  zh: {
    questions: {
      encoding: (name) => `${name} 不是 UTF-8 文本。请选择能正常显示的编码。`,
      column: (name) => `${name} 有多列。请选择文本所在的列。`,
      otherColumn: (name) => `请选择 ${name} 中文本所在的列。`,
      malformed: (name) => `无法读取 ${name}。`,
    },
    advice: {
      scan: (name) => `${name} 是扫描件或图片，没有文字层。请先用 OCRmyPDF、WPS 等工具做文字识别（OCR）。`,
      password: (name) =>
        `${name} 设有密码，或是改了扩展名的旧版 .doc 文件。请另存为不带密码的 .docx 或 PDF。`,
      spreadsheet: (name) => `${name} 是电子表格。请将工作表另存为“CSV UTF-8”后再打开。`,
      unsupported: (name) => `无法读取 ${name} 的格式。请用 Word 或 WPS 打开，另存为 .docx 或 PDF。`,
    },
    asText: '按纯文本打开',
    forAll: (count) => `对全部 ${count} 个同类文件使用此选择`,
    leave: '不打开',
    reading: (name) => `正在读取 ${name}…`,
    empty: (name) => `${name} 中没有文字。`,
    tooLarge: (megabytes) => `页面最大可打开 ${megabytes} MB 的文件。请改用命令行：zhuanming tag FILE`,
    readColumn: (name, heading) => `${name}：已读取“${heading}”列。`,
    chooseColumn: '改选其他列',
    skipped: (name, skipped) =>
      `${name}：已跳过 ${Object.entries(skipped)
        .map(([part, count]) => `${count} ${PARTS_ZH[part as SkippedPart]}`)
        .join('、')}。`,
  },
});
