import { defineMessages } from '../i18n/index.ts';
import { formatCount, plural } from '../ui/format.ts';

export const useMessages = defineMessages({
  en: {
    about:
      'One file holds your documents, corrections and dictionary, and restores them in any browser. Download your own models from the Model panel.',

    download: 'Download a backup',
    restore: 'Restore…',
    restored: (added: number, skipped: number) =>
      `Restored ${plural(added, 'document')} and the dictionary.${skipped > 0 ? ` ${formatCount(skipped)} already open.` : ''}`,
    notBackup: 'This is not a Zhuanming backup.',
    newer: (version: number) =>
      `This backup has version ${version}, from a newer release. Reload to update the page.`,
    damaged: (path: string | null) =>
      `This backup is ${path ? `damaged at ${path}` : 'cut short or damaged'}. Nothing was restored.`,
  },
  zh: {
    about: '一个文件即可保存你的文档、修正和词典，并能在任何浏览器中恢复。自己的模型请在“模型”面板中下载。',

    download: '下载备份',
    restore: '恢复…',
    restored: (added, skipped) =>
      `已恢复 ${formatCount(added)} 个文档及词典。${skipped > 0 ? `另有 ${formatCount(skipped)} 个已经打开。` : ''}`,
    notBackup: '这不是 Zhuanming 的备份文件。',
    newer: (version) => `此备份来自较新的版本（格式 ${version}），请刷新以更新页面。`,
    damaged: (path) => `备份${path ? `在 ${path} 处已损坏` : '不完整或已损坏'}，未恢复任何内容。`,
  },
});
