import { firstWhere } from '../../../text/ranges.ts';
import type { Edit, Section } from '../../section.ts';
import { textOf, type XmlElement } from './xml.ts';

/** A stretch of a text, which formatting has cut off from its neighbours. Without a `write` it cannot be changed. */
export class Run {
  /** What stands for each UTF-16 unit that has been masked. */
  private readonly masked = new Map<number, string>();

  constructor(
    readonly text: string,
    private readonly write?: (text: string) => void,
  ) {}

  static of(element: XmlElement, text = textOf(element)): Run {
    return new Run(text, (masked) => {
      element.children = [masked];
      if (masked !== masked.trim() && !element.name.startsWith('a:'))
        element.attributes['xml:space'] = 'preserve';
    });
  }

  /** Puts `text` in the place of one unit, unless another reading of the paragraph has masked it already. */
  mask(index: number, text: string): boolean {
    if (!this.write || this.masked.has(index)) return false;
    this.masked.set(index, text);
    return true;
  }

  save(): void {
    if (this.masked.size > 0)
      this.write!(this.text.replace(/[^]/g, (unit, index) => this.masked.get(index) ?? unit));
  }
}

/** Edits the runs as one text. A placeholder takes the formatting of its name's first character. */
export function editRuns(runs: readonly Run[], edit: Edit, section: Omit<Section, 'text'>): void {
  const text = runs.map((run) => run.text).join('');
  if (!text.trim()) return;
  let end = 0;
  const ends = runs.map((run) => (end += run.text.length));
  for (const replacement of edit({ ...section, text })) {
    let { placeholder } = replacement;
    for (let at = replacement.start; at < replacement.end; at++) {
      const index = firstWhere(ends, (end) => end > at);
      if (runs[index]!.mask(at - (ends[index - 1] ?? 0), placeholder)) placeholder = '';
    }
  }
  for (const run of runs) run.save();
}
