import { maskingCaveat } from '../../formats/write/masked.ts';
import { defineMessages } from '../i18n/index.ts';

export const useMessages = defineMessages({
  en: {
    format: 'Format',
    formats: {
      jsonl: ['JSONL', "Each line's text and entities, for programs."],
      conll: ['CoNLL', 'A character and its BIO tag a row, for training.'],
      csv: ['CSV', 'An entity a row with its context, for Excel.'],
      'label-studio': ['Label Studio', 'Tasks with predictions, for a team to review.'],
      html: ['HTML', 'The highlighted text in one file, to read or print.'],
      masked: ['Masked copy', 'The text with a placeholder for each name, such as [PER1].'],
    },
    scope: 'Documents to export',
    current: 'This document',
    all: (count: number) => `All ${count} documents`,
    save: 'Download',
    working: 'Tagging the rest and writing the file…',
    included: 'Your corrections and dictionary are included.',
    nothing: 'There is no text to export yet.',
    caveat: maskingCaveat,
    shortNames: 'A name of one character is masked only where it is highlighted.',
    needsNames: 'This model tags every word. Switch to entities to mask names.',
    labellingSetup: "Use this as the project's labelling interface:",
  },
  zh: {
    format: '格式',
    formats: {
      jsonl: ['JSONL', '每行一段文本及其实体，供程序使用。'],
      conll: ['CoNLL', '每行一个字及其 BIO 标签，供训练使用。'],
      csv: ['CSV', '每行一个实体及其上下文，可用 Excel 打开。'],
      'label-studio': ['Label Studio', '带预标注的任务，供团队审校。'],
      html: ['HTML', '带高亮的单个文件，便于阅读和打印。'],
      masked: ['脱敏副本', '每个名称替换为固定的占位符，如 [PER1]。'],
    },
    scope: '导出范围',
    current: '当前文档',
    all: (count) => `全部 ${count} 个文档`,
    save: '下载',
    working: '正在标注剩余文本并生成文件…',
    included: '导出结果包含你的修正和词典。',
    nothing: '还没有可导出的文本。',
    caveat: ({ name, card }) =>
      `分享前请通读脱敏副本：${
        typeof card?.recall === 'number'
          ? `${name} 在 ${card.measuredOn ?? '测试集'} 上的召回率为 ${(card.recall * 100).toFixed(1)}%，在其他文本上可能更低`
          : `${name} 没有实测的召回率`
      }。电话号码和身份证号不在脱敏范围内。`,
    shortNames: '单字名称只在被标出的位置替换。',
    needsNames: '当前模型会标注每一个词。请切换到实体视图后再脱敏。',
    labellingSetup: '请将以下内容设为项目的标注界面：',
  },
});
