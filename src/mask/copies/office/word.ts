import { shifted } from '../../../text/ranges.ts';
import type { Edit, KnownName, Section, SectionKind } from '../../section.ts';
import { tableReader } from '../table.ts';
import { editRuns, Run } from './runs.ts';
import { attributeOf, childOf, childrenOf, descendantsOf, textOf, walk, type XmlElement } from './xml.ts';

/** The parts that hold paragraphs, by their root element. */
export const WORD_STORIES = new Map<string, SectionKind>([
  ['document', 'body'],
  ['hdr', 'header'],
  ['ftr', 'header'],
  ['footnotes', 'note'],
  ['endnotes', 'note'],
  ['comments', 'comment'],
  ['glossaryDocument', 'hidden'],
]);

const BLANKS: Record<string, string> = { tab: '\t', ptab: '\t', br: '\n', cr: '\n' };

interface Paragraph {
  /** What a reader sees, with tracked changes accepted. */
  shown: Run[];
  /** What stood there before those changes, with the hidden text; absent if that is no different. */
  earlier?: Run[];
  /** Whether its end is a tracked deletion. */
  runsOn: boolean;
}

interface Story {
  paragraphs: Paragraph[];
  /** Each table's cells, as the paragraphs that they hold. */
  tables: Paragraph[][][][]; // [tables, rows, columns, paragraphs]
  fields: Run[][];
  textBoxes: XmlElement[];
}

/** Edits the paragraphs of one part, and adds the elements whose text it has seen to `done`. */
export function editStory(root: XmlElement, kind: SectionKind, edit: Edit, done: Set<XmlElement>): void {
  unwrapSymbols(root);
  const rubies = descendantsOf(root, 'ruby').map((ruby) => ({ ruby, before: baseTextOf(ruby) }));
  const { paragraphs, tables, fields, textBoxes } = readStory(root, done);

  const cellStarts = new Set(tables.flat(2).map((cell) => cell[0]));
  const runs: Run[] = [];
  const starts = new Map<Paragraph, number>();
  let length = 0;
  for (const paragraph of paragraphs) {
    // An indented line is never taken for the rest of a wrapped one, so cells do not run together.
    const indent = cellStarts.has(paragraph) ? '\t' : '';
    starts.set(paragraph, length + indent.length);
    for (const run of [new Run(indent), ...paragraph.shown, new Run(paragraph.runsOn ? '' : '\n')]) {
      runs.push(run);
      length += run.text.length;
    }
  }
  const places: Section['places'] =
    kind === 'body'
      ? paragraphs.map((paragraph, i) => ({
          start: starts.get(paragraph)! - Number(cellStarts.has(paragraph)),
          line: i + 1,
        }))
      : undefined;
  const known = tables.flatMap((table) => namesInTable(table, starts));
  editRuns(runs, edit, { kind, scrutiny: 'prose', places, known });

  for (const { earlier } of paragraphs)
    if (earlier) editRuns(earlier, edit, { kind: 'hidden', scrutiny: 'prose' });
  for (const field of fields) editRuns(field, edit, { kind: 'link', scrutiny: 'label' });
  for (const textBox of textBoxes) editStory(textBox, 'textBox', edit, done);
  // The pinyin above a masked name would spell it out.
  for (const { ruby, before } of rubies) {
    const guide = childOf(ruby, 'rt');
    if (guide && baseTextOf(ruby) !== before)
      for (const text of descendantsOf(guide, 't')) text.children = [];
  }
}

function baseTextOf(ruby: XmlElement): string {
  return descendantsOf(childOf(ruby, 'rubyBase') ?? ruby, 't')
    .map(textOf)
    .join('');
}

/** Word writes some characters twice, as a code and as text. Only the text is kept. */
function unwrapSymbols(root: XmlElement): void {
  walk(root, (element) => {
    if (element.local !== 'r') return;
    element.children = element.children.flatMap((child) => {
      const isSymbol = typeof child !== 'string' && childOf(childOf(child, 'Choice'), 'symEx');
      return isSymbol ? (childOf(child, 'Fallback')?.children ?? child) : child;
    });
  });
}

function readStory(root: XmlElement, done: Set<XmlElement>): Story {
  const story: Story = { paragraphs: [], tables: [], fields: [[]], textBoxes: [] };
  interface State {
    paragraph?: Required<Paragraph>;
    isInserted?: boolean;
    isUnseen?: boolean;
    table?: Paragraph[][][];
  }
  const changed = new Set<Paragraph>();

  function add(run: Run, { paragraph, isInserted, isUnseen }: State): void {
    if (!paragraph) return;
    if (!isUnseen) paragraph.shown.push(run);
    if (isUnseen || !isInserted) paragraph.earlier.push(run);
    if (isUnseen) changed.add(paragraph);
  }

  function read(element: XmlElement, state: State): void {
    const { local, name } = element;
    if (local === 'txbxContent' && element !== root) return void story.textBoxes.push(element);
    if (local === 'pPr' || local === 'rt' || name === 'a:p') return;
    if (local === 'fldChar') story.fields.push([]);
    else if (local === 'instrText' || local === 'delInstrText') {
      done.add(element);
      story.fields.at(-1)!.push(Run.of(element));
    } else if ((local === 't' || local === 'delText') && state.paragraph) {
      done.add(element);
      add(Run.of(element), state);
    } else if (local === 'noBreakHyphen') add(new Run('-'), state);
    else if (Object.hasOwn(BLANKS, local)) add(new Run(BLANKS[local]!), state);
    else if (local === 'ins' || local === 'moveTo') state = { ...state, isInserted: true };
    else if (local === 'del' || local === 'moveFrom' || (local === 'r' && isHidden(element)))
      state = { ...state, isUnseen: true };
    else if (local === 'tbl') state = { ...state, table: story.tables[story.tables.push([]) - 1] };
    else if (local === 'tr') state.table?.push([]);
    else if (local === 'p') {
      const runsOn = childOf(childOf(childOf(element, 'pPr'), 'rPr'), 'del') !== undefined;
      state = { ...state, paragraph: { shown: [], earlier: [], runsOn } };
      story.paragraphs.push(state.paragraph!);
    }

    const first = story.paragraphs.length;
    for (const child of childrenOf(element)) read(child, state);
    if (local !== 'tc') return;
    const span = Number(attributeOf(childOf(childOf(element, 'tcPr'), 'gridSpan'), 'val') ?? 1);
    const spanned = Array.from({ length: Math.min(span, 64) - 1 }, (): Paragraph[] => []);
    state.table?.at(-1)?.push(story.paragraphs.slice(first), ...spanned);
  }

  read(root, {});
  for (const paragraph of story.paragraphs) if (!changed.has(paragraph)) paragraph.earlier = undefined;
  return story;
}

function isHidden(run: XmlElement): boolean {
  const vanish = childOf(childOf(run, 'rPr'), 'vanish');
  return vanish !== undefined && !/^(0|false|off)$/.test(attributeOf(vanish, 'val') ?? '');
}

/** What stands under, or beside, a heading such as 姓名. Of a longer cell, only the first paragraph counts. */
function namesInTable(table: Paragraph[][][], starts: ReadonlyMap<Paragraph, number>): KnownName[] {
  const texts = table.map((row) => row.map((cell) => cell[0]?.shown.map(({ text }) => text).join('') ?? ''));
  const read = tableReader(texts);
  return table.flatMap((cells, row) =>
    cells.flatMap(([paragraph], column) => {
      // A form's last rows are often prose, in one cell that spans them.
      if (
        !paragraph ||
        /[。！？]/.test(texts[row]![column]!) ||
        (cells[column + 1]?.length === 0 && column === 0)
      )
        return [];
      const start = starts.get(paragraph)!;
      return (read(row, column).known ?? []).map((name) => shifted(name, start));
    }),
  );
}
