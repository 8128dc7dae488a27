import { defineMessages } from '../i18n/index.ts';
import { formatCount } from '../ui/format.ts';

export const useMessages = defineMessages({
  en: {
    untitled: 'Untitled',
    tooLong: (limit: number) =>
      `The page holds up to ${formatCount(limit)} characters at a time. Close a document, or tag this one on the command line: zhuanming tag FILE`,
    conflict: 'Another tab changed this document too, so both versions are kept.',
    fromOtherTab: (name: string) => `${name} (from another tab)`,
    closedElsewhere: (name: string) => `${name} was closed in another tab.`,
    reopen: 'Open it again',
  },
  zh: {
    untitled: '未命名',
    tooLong: (limit) =>
      `页面最多同时容纳 ${formatCount(limit)} 个字符。请关闭其他文档，或改用命令行：zhuanming tag FILE`,
    conflict: '另一个标签页也修改了这份文档，两个版本均已保留。',
    fromOtherTab: (name) => `${name}（来自另一个标签页）`,
    closedElsewhere: (name) => `${name} 已在另一个标签页中关闭。`,
    reopen: '重新打开',
  },
});
