import type { Change } from '../train/changes.ts';
import { count } from '../train/problems.ts';
import type { Report } from '../train/report.ts';
import type { Run } from '../train/run.ts';

const EXAMPLES = 5;

export const percent = (share: number): string => (share * 100).toFixed(2);

/** The report as lines, the headline first. */
export function describeReport(
  { dev, labels, otherText, documents }: Report,
  { plan, progress }: Run,
): string[] {
  const lines: string[] = [];
  if (dev?.after) {
    const { f1, precision, recall } = dev.after;
    const before = dev.before ? `${percent(dev.before.f1)} before, and ` : '';
    lines.push(
      `dev F1 ${before}${percent(f1)} (precision ${percent(precision)}, recall ${percent(recall)}) at epoch ${progress.bestEpoch! + 1}, on ${count(dev.spans, 'span')}`,
    );
  }
  if (labels) {
    const missed = examplesOf(labels.missed.map(({ text, type }) => `${text} ${type ?? '(no name)'}`));
    lines.push(`${labels.learnt} of ${count(labels.total, 'label')} learnt${missed && `; not ${missed}`}`);
  }
  if (dev && !dev.after) lines.push(`No F1: the dev set has only ${count(dev.spans, 'span')}`);
  if (otherText) {
    const { sentences, names, kept, added } = otherText;
    lines.push(
      `On ${sentences} made-up sentences it keeps ${kept} of the ${count(names, 'name')} that ${plan.base} finds, and adds ${added}`,
    );
  }
  if (documents) {
    const { changes, unchanged, compared, characters } = documents;
    const part = compared < characters ? `the first ${count(compared, 'character')} of ` : '';
    lines.push(`In ${part}your text, against ${plan.base}: ${count(unchanged, 'name')} unchanged`);
    for (const kind of ['gained', 'lost', 'retyped', 'moved'] satisfies Change['kind'][]) {
      const own = changes.filter((change) => change.kind === kind);
      const shown = own.map(({ before, after }) =>
        [before, after].flatMap((name) => (name ? `${name.text} ${name.type}` : [])).join(' → '),
      );
      if (own.length > 0) lines.push(`  ${own.length.toLocaleString('en')} ${kind}: ${examplesOf(shown)}`);
    }
  }
  return lines;
}

function examplesOf(items: string[]): string {
  const distinct = [...new Set(items)];
  return [...distinct.slice(0, EXAMPLES), ...(distinct.length > EXAMPLES ? ['…'] : [])].join(', ');
}
