import { isProblem, messageOf } from '../../errors.ts';

type Table = Record<string, (values: object) => string>;

/** Each file beside this one says which flags mend a layer's problems, and bears the layer's name. */
const REMEDIES = import.meta.glob<Table>(['./*.ts', '!./index.ts'], { eager: true, import: 'default' });

/** An error or a notice, followed by what to do about it on the command line. */
export function withRemedy(problem: unknown): string {
  if (!isProblem(problem)) return messageOf(problem);
  const [layer, code] = problem.code.split('.');
  const remedy = REMEDIES[`./${layer}.ts`]?.[code!]?.(problem.values);
  return remedy ? `${problem.message.replace(/\.?$/, '.')} ${remedy}` : problem.message;
}
