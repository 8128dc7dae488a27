import { defineMessages } from '../i18n/index.ts';
import { formatCount, plural } from '../ui/format.ts';

export const useMessages = defineMessages({
  en: {
    search: 'Search',
    type: 'Type',
    anyType: 'All types',
    confidence: 'Confidence',
    bands: ['Any confidence', '90% and over', 'Under 90%', 'Under 70%', 'Under 50%'],
    order: 'Order',
    orders: { frequency: 'Most frequent', appearance: 'As in the text', review: 'Least certain' },
    summary: (entries: number, mentions: number, documents: number) =>
      `${formatCount(entries)} distinct, ${plural(mentions, 'mention')}${documents > 1 ? ` in ${plural(documents, 'document')}` : ''}`,
    saveTable: 'Save as a table',
    lowest: 'Lowest confidence',
    more: (count: number) => `Show ${formatCount(count)} more`,
  },
  zh: {
    search: '搜索',
    type: '类型',
    anyType: '全部类型',
    confidence: '置信度',
    bands: ['全部置信度', '90% 及以上', '低于 90%', '低于 70%', '低于 50%'],
    order: '排序',
    orders: { frequency: '按频次', appearance: '按出现顺序', review: '待复核优先' },
    summary: (entries, mentions, documents) =>
      `${formatCount(entries)} 项，共 ${formatCount(mentions)} 处${documents > 1 ? `，来自 ${formatCount(documents)} 个文档` : ''}`,
    saveTable: '存为表格',
    lowest: '最低置信度',
    more: (count) => `再显示 ${formatCount(count)} 处`,
  },
});
