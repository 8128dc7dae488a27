import { type Place, problemOf } from '../../errors.ts';
import { type Language, useLanguage } from '../i18n/index.ts';

type Table = Record<string, (values: object) => string>;

/** Each file beside this one words a layer's problems in Chinese, and bears the layer's name. */
const CHINESE = import.meta.glob<Table>(['./*.ts', '!./{index,formats,import,mask,scoring,train}.ts'], {
  eager: true,
  import: 'default',
});
const ON_DEMAND = import.meta.glob<Table>('./{formats,import,mask,scoring,train}.ts', { import: 'default' });

/** The first highlight does not wait for the problems that only a panel or a file can meet. */
export async function loadWordings(): Promise<void> {
  await Promise.all(Object.entries(ON_DEMAND).map(async ([path, load]) => (CHINESE[path] = await load())));
}

/** How each browser says that a part of the page which loads on demand did not arrive. */
const NOT_LOADED = /dynamically imported module|Importing a module script failed|Unable to preload CSS/;

const PART_MISSING = {
  en: 'A part of the page could not be loaded. Check the connection, and reload.',
  zh: '页面的一部分未能加载。请检查网络连接，然后刷新。',
};

/** An error or a notice, in the page's language. */
export function wordProblem(problem: unknown, language: Language = useLanguage.getState().language): string {
  const { code, values, message, place } = problemOf(problem);
  if (NOT_LOADED.test(message)) return PART_MISSING[language];
  if (language === 'en') return message;
  const [layer, name] = code.split('.');
  const wording = CHINESE[`./${layer}.ts`]?.[name!];
  if (wording) return chinesePlace(place) + wording(values);
  // The page's own errors are worded already. What nobody foresaw is quoted, for a bug report.
  return /\p{sc=Han}/u.test(message) ? message : `发生意外错误（${message}）。`;
}

function chinesePlace({ file, line }: Place = {}): string {
  const parts = [file, line && `第 ${line} 行`].filter(Boolean);
  return parts.length > 0 ? `${parts.join(' ')}：` : '';
}
