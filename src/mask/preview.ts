import { contextOf } from '../formats/write/names.ts';
import { firstWhere, type Range, touching } from '../text/ranges.ts';
import type { MaskedBatch } from './index.ts';
import { placeAt, type Place, type Section, type SectionKind } from './section.ts';

/** Text that leaves as it is, or a placeholder with the text that it stands for. */
export interface PreviewPiece {
  text: string;
  placeholder?: string;
  /** That of a mask or a near miss. */
  type?: string;
}

/** A line of a text, or a row of a table. */
export interface PreviewLine {
  kind: SectionKind;
  place: Place;
  cells: { columnIndex?: number; pieces: PreviewPiece[] }[];
}

/** A name to look over: one that is masked, or a near miss. */
export interface ReviewItem {
  text: string;
  aliases: string[];
  type: string;
  probability: number;
  count: number;
  context: string;
  /** Where to show it, by index. */
  file: number;
  line: number;
}

type Stretch = Range & { section: Section };

const MAX_LINE_LENGTH = 1000;
const LINE = new RegExp(`[^\\r\\n]{1,${MAX_LINE_LENGTH}}`, 'gu');

/** The batch as a person checks it, a few lines at a time. */
export class Preview {
  private readonly lines: Stretch[][][]; // [files, lines, cells]
  /** Each section's file, and the line at which its stretches start. */
  private readonly locations = new Map<Section, { file: number; first: number; stretches: Stretch[] }>();

  constructor(private readonly batch: MaskedBatch) {
    this.lines = batch.survey.files.map(({ sections, pathSections }, file) => {
      const lines: Stretch[][] = [];
      for (const section of pathSections) this.locations.set(section, { file, first: 0, stretches: [] });
      for (const section of sections) {
        const stretches = this.stretchesOf(section);
        const sharesRow = stretches.length === 1 && isSameRow(section, lines.at(-1)?.[0]!.section);
        const first = lines.length - Number(sharesRow);
        if (sharesRow) lines.at(-1)!.push(stretches[0]!);
        else for (const stretch of stretches) lines.push([stretch]);
        this.locations.set(section, { file, first, stretches });
      }
      return lines;
    });
  }

  lineCount(file: number): number {
    return this.lines[file]!.length;
  }

  linesOf(file: number, from: number, to: number): PreviewLine[] {
    return (this.lines[file] ?? []).slice(from, to).map((cells) => {
      const { section, start } = cells[0]!;
      const { line, page, sheet } = placeAt(section, start);
      return {
        kind: section.kind,
        place: { line, page, sheet },
        cells: cells.map((cell) => ({
          columnIndex: placeAt(cell.section, 0).columnIndex,
          pieces: this.piecesOf(cell),
        })),
      };
    });
  }

  /** The most likely first. */
  nearMisses(): ReviewItem[] {
    return this.batch.nearMisses.map(({ section, start, ...miss }) => ({
      ...miss,
      aliases: [],
      ...this.locate(section, start),
    }));
  }

  /** The least likely first. */
  maskedNames(): ReviewItem[] {
    const items = new Map<string, ReviewItem>();
    for (const section of this.locations.keys()) {
      for (const mask of this.batch.masksIn(section)) {
        const { start, end, type, probability, placeholder } = mask;
        const text = section.text.slice(start, end).replace(/[\r\n]/g, '');
        const item = items.get(placeholder);
        if (!item) {
          const context = contextOf(section.text, mask);
          items.set(placeholder, {
            text,
            aliases: [],
            type,
            probability,
            count: 1,
            context,
            ...this.locate(section, start),
          });
          continue;
        }
        item.count++;
        item.probability = Math.max(item.probability, probability);
        if (text !== item.text && !item.aliases.includes(text)) item.aliases.push(text);
      }
    }
    return [...items.values()].sort((a, b) => a.probability - b.probability);
  }

  /** A package's settings are shown only where they lose a name. */
  private stretchesOf(section: Section): Stretch[] {
    const { text, kind, scrutiny } = section;
    if (kind === 'cell') return [{ section, start: 0, end: text.length }];
    if (scrutiny === 'search' && this.batch.masksIn(section).length === 0) return [];
    const lines = [...text.matchAll(LINE)].filter(([line]) => line.trim());
    return lines.map(({ index, 0: line }) => ({ section, start: index, end: index + line.length }));
  }

  private locate(section: Section, index: number): { file: number; line: number } {
    const { file, first, stretches } = this.locations.get(section)!;
    return { file, line: first + firstWhere(stretches, ({ end }) => end > index) };
  }

  private piecesOf(stretch: Stretch): PreviewPiece[] {
    const { section, start, end } = stretch;
    const marks: (Range & Omit<PreviewPiece, 'text'>)[] = [
      ...touching(this.batch.masksIn(section), stretch),
      ...touching(this.batch.doubtsIn(section), stretch),
    ];
    const pieces: PreviewPiece[] = [];
    let at = start;
    for (const mark of marks.sort((a, b) => a.start - b.start)) {
      if (mark.start > at) pieces.push({ text: section.text.slice(at, mark.start) });
      // What runs on from the line above is shown there.
      if (mark.start >= start) {
        const { type, placeholder } = mark;
        pieces.push({
          text: section.text.slice(mark.start, placeholder ? mark.end : Math.min(mark.end, end)),
          type,
          placeholder,
        });
      } else if (!mark.placeholder)
        pieces.push({ text: section.text.slice(at, Math.min(mark.end, end)), type: mark.type });
      at = mark.end;
    }
    if (at < end) pieces.push({ text: section.text.slice(at, end) });
    return pieces;
  }
}

function isSameRow(section: Section, previous: Section | undefined): boolean {
  if (section.kind !== 'cell' || previous?.kind !== 'cell') return false;
  const [a, b] = [placeAt(section, 0), placeAt(previous, 0)];
  return a.line === b.line && a.sheet === b.sheet;
}
