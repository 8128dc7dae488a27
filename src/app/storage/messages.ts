import { defineMessages } from '../i18n/index.ts';

export const useMessages = defineMessages({
  en: {
    keep: 'Keep on this device',
    keepHint:
      "Text, corrections, dictionary and models stay in this browser's storage. Turn this off to keep nothing.",
    saved: 'Saved on this device',
    unsaved: 'Not saved',
    atRisk: 'The browser may clear it',
    refused:
      'This browser has not promised to keep its storage, and may clear it when the disk is full or the page goes unused.',
    erase: 'Erase…',
    eraseQuestion:
      'Erase every document, correction, dictionary entry and imported model from this browser? This cannot be undone.',
    eraseNow: 'Erase everything',
    full: "This browser's storage is full, so your latest changes are not saved. Export your work, or close documents or remove models to make room.",
    unavailable: (cause: string) =>
      `This browser's storage is unavailable, so your work lasts only until the page closes. ${cause}`,
    newer: (version: number) =>
      `Your saved work has layout version ${version}, from a newer release. Nothing is saved until you reload to update the page.`,
  },
  zh: {
    keep: '保存在本机',
    keepHint: '文本、修正、词典和模型只保存在本浏览器中。关闭后不保留任何内容。',
    saved: '已保存在本机',
    unsaved: '未保存',
    atRisk: '浏览器可能会清除',
    refused: '浏览器未承诺长期保留存储，磁盘已满或页面长期未使用时可能将其清除。',
    erase: '清除…',
    eraseQuestion: '要从本浏览器清除所有文档、修正、词典和导入的模型吗？此操作无法撤销。',
    eraseNow: '全部清除',
    full: '浏览器存储空间已满，最近的改动未能保存。请导出结果，或关闭文档、移除模型以腾出空间。',
    unavailable: () => '浏览器存储不可用，页面关闭后内容不会保留。',
    newer: (version) =>
      `已保存的内容来自较新的版本（存储格式 ${version}），请刷新以更新页面，在此之前不会保存任何改动。`,
  },
});
