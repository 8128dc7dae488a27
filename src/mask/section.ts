// Offsets in this layer count UTF-16 units, since its work is to cut and splice strings.
import type { Origin } from '../document/passage.ts';
import type { Correction } from '../engine/types.ts';
import { firstWhere, type Range } from '../text/ranges.ts';

export type SectionKind =
  | 'body'
  | 'cell'
  | 'textBox'
  | 'header'
  | 'note'
  | 'comment'
  | 'hidden'
  | 'link'
  | 'property'
  | 'fileName'
  | 'other';

/**
 * How closely a text is read.
 * - `prose`: whatever is likely to be a name is masked.
 * - `label`: a heading, or the name of a file or a sheet, which loses only what is surely a name.
 * - `search`: a setting or a quantity, which loses only the names that were found elsewhere.
 * - `none`: a column that the user keeps.
 */
export type Scrutiny = 'prose' | 'label' | 'search' | 'none';

export interface TypedRange extends Range {
  type: string;
}

/** A stretch that its place in the file shows to be a name: an author, or a cell under 姓名. */
export interface KnownName extends TypedRange {
  /** Whether the user asked for it, so that it goes whichever types are chosen. */
  isDemanded?: boolean;
}

export type Place = Partial<Pick<Origin, 'line' | 'page' | 'sheet' | 'column'>> & { columnIndex?: number };

/** Some text of a file that reads as one: a whole body, a header, a cell, a link's target. */
export interface Section {
  text: string;
  kind: SectionKind;
  scrutiny: Scrutiny;
  /** Where each of its lines, paragraphs or pages starts, in order. */
  places?: (Place & { start: number })[];
  known?: KnownName[];
  /** The user's, in code points. */
  corrections?: readonly Correction[];
}

export function placeAt({ places = [] }: Section, index: number): Place {
  return places[firstWhere(places, ({ start }) => start > index) - 1] ?? {};
}

export interface Replacement extends Range {
  placeholder: string;
}

/** Says what to replace in a section: in order, and without overlaps. */
export type Edit = (section: Section) => readonly Replacement[];

/** The line breaks inside a name stay, so that a copy has the lines of its original. */
export function replaced(text: string, replacements: readonly Replacement[]): string {
  let result = '';
  let at = 0;
  for (const { start, end, placeholder } of replacements) {
    result += text.slice(at, start) + placeholder + text.slice(start, end).replace(/[^\r\n]/g, '');
    at = end;
  }
  return result + text.slice(at);
}

/** A section's text after the edit. */
export function edited(edit: Edit, section: Section): string {
  return replaced(section.text, edit(section));
}
