import { defineMessages } from '../i18n/index.ts';
import { formatCount, plural } from '../ui/format.ts';

export const useMessages = defineMessages({
  en: {
    about:
      'One name a line, then its type, or O to forbid it. The longest match beats the model; your corrections beat both.',
    box: 'Dictionary entries',
    load: 'Add from a file…',
    save: 'Save',
    unread: (count: number) => `${plural(count, 'line')} could not be read`,
    entries: (count: number) => plural(count, 'entry', 'entries'),
    name: 'Name',
    type: 'Type',
    applied: 'Applied',
    forbidden: 'forbidden',
    rest: (count: number) => `and ${formatCount(count)} more`,
  },
  zh: {
    about: '每行一个名称，后接类型；类型写 O 表示禁止。最长匹配优先于模型，手动修正又优先于词典。',
    box: '词典条目',
    load: '从文件添加…',
    save: '保存',
    unread: (count) => `${formatCount(count)} 行无法读取`,
    entries: (count) => `${formatCount(count)} 个条目`,
    name: '名称',
    type: '类型',
    applied: '生效次数',
    forbidden: '禁止',
    rest: (count) => `另有 ${formatCount(count)} 条`,
  },
});
