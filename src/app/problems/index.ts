import { isProblem, messageOf, type Place } from '../../errors.ts';
import { type Language, useLanguage } from '../i18n/index.ts';

type Table = Record<string, (values: object) => string>;

/** Each file beside this one words a layer's problems in Chinese, and bears the layer's name. */
const CHINESE = import.meta.glob<Table>(['./*.ts', '!./index.ts'], { eager: true, import: 'default' });

/** An error or a notice, in the page's language. */
export function wordProblem(problem: unknown, language: Language = useLanguage.getState().language): string {
  if (!isProblem(problem)) return messageOf(problem);
  const [layer, code] = problem.code.split('.');
  const wording = language === 'zh' && CHINESE[`./${layer}.ts`]?.[code!];
  return wording ? chinesePlace(problem.place) + wording(problem.values) : problem.message;
}

function chinesePlace({ file, line }: Place = {}): string {
  const parts = [file, line && `第 ${line} 行`].filter(Boolean);
  return parts.length > 0 ? `${parts.join(' ')}：` : '';
}
