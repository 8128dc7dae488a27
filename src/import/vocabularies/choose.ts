import type { Contents } from '../containers/contents.ts';
import type { Structure } from '../conventions/structure.ts';
import { layTags, type TagLayout } from '../conventions/tag-layout.ts';
import { importProblems } from '../problems.ts';
import { assumed, type Decisions, inferred, type Proposal, read } from '../settings.ts';
import { listTable, type Table } from './table.ts';
import { pastedTables } from './text.ts';

/** The tables in the files, and those that their corpora give, which take longer to find. */
export interface Tables {
  saved: Table[];
  rebuilt(): Table[];
}

const SCHEME_TAG = /^([BIMELSUW][-_].+|.+[-_][BIMELSUW]|[BIMESO])$/i;
const MAX_RESERVED = 5; // tokens such as <PAD> that a script adds to those it counted
const TUTORIAL_TAGS = {
  mindspore: ['B', 'I', 'O'],
  tensorflow: ['O', 'B-PER', 'I-PER', 'B-LOC', 'I-LOC', 'B-ORG', 'I-ORG'],
};

function mostlyTags({ ids, span }: Table): boolean {
  return span < 300 && 2 * [...ids.keys()].filter((name) => SCHEME_TAG.test(name)).length > ids.size;
}

function namedAsTags({ name }: Table): boolean {
  return /tag|label|class/i.test(name.replace(/^[^:]*\//, '').replace(/^.*:(?=.*[a-z])/i, ''));
}

const plainFirst = (a: Table, b: Table): number => Number(a.extended ?? 0) - Number(b.extended ?? 0);

/** Tables that could be meant as the vocabulary, whether or not they fit. */
export function vocabularyCandidates(tables: Table[]): Table[] {
  return tables.filter((table) => !mostlyTags(table) && !(namedAsTags(table) && table.span < 300));
}

/** The table that best fits the embedding's rows, as a map from token to id. */
export function chooseVocabulary(
  tables: Tables,
  rows: number,
  decisions: Decisions,
): Map<string, number> | undefined {
  const isNamed = ({ name }: Table): boolean => /vocab|word|char|token|dic/i.test(name);
  const fits = (table: Table): boolean =>
    table.loose
      ? table.span <= rows && rows - table.span <= (table.extended ? 0 : MAX_RESERVED)
      : table.span <= rows + Number(table.numbered) &&
        table.span >= rows * (isNamed(table) ? 0.02 : table.numbered ? 0.2 : 0.8);
  const gap = (table: Table): number => Math.max(1, rows - table.span);
  const best = (all: Table[]): Table[] =>
    vocabularyCandidates(all)
      .filter(fits)
      .sort(
        (a, b) =>
          plainFirst(a, b) ||
          gap(a) - gap(b) ||
          b.ids.size - a.ids.size ||
          Number(b.numbered) - Number(a.numbered),
      );

  const { vocabulary: chosen } = decisions.chosen;
  const saved = best(tables.saved);
  const fitting = saved.length > 0 ? saved : best(tables.rebuilt());
  const byName = (all: Table[]): Table | undefined => all.find(({ name }) => name === chosen);
  const table = chosen === undefined ? fitting[0] : (byName(tables.saved) ?? byName(tables.rebuilt()));
  if (!table && chosen !== undefined) throw importProblems.error('noSuchTable', { name: chosen });
  if (!table) return undefined;

  const { size } = table.ids;
  const close = Math.abs(rows - table.span) <= MAX_RESERVED;
  const proposal = table.corpus
    ? assumed(
        table.name,
        `Rebuilt from the corpus: ${size} tokens for the embedding's ${rows} rows. Their order is a guess.`,
        `由语料重建：${size} 个词条，嵌入表有 ${rows} 行。顺序只是推测。`,
      )
    : (close ? inferred : assumed)(
        table.name,
        `It has ${size} tokens for the embedding's ${rows} rows.`,
        `共 ${size} 个词条，嵌入表有 ${rows} 行。`,
      );
  decisions.decide(
    'vocabulary',
    { ...proposal, corpus: table.corpus },
    fitting.map(({ name }) => name),
  );

  // Rows that no token reaches are the one sign of a vocabulary that was left by another run.
  if (!close && chosen === undefined)
    throw importProblems.error('shortVocabulary', { name: table.name, ids: table.span, rows });

  const first = decideFirstId(table, rows, decisions);
  const ids = new Map(
    [...table.ids].flatMap(([token, id]) => (id + first <= rows ? [[token, id + first] as const] : [])),
  );
  if (ids.size < size)
    decisions.warnings.push(importProblems.notice('tokensPastRows', { count: size - ids.size }));
  return ids;
}

/** A list shorter than the embedding usually follows the rows of padding and the unknown token. */
function decideFirstId(table: Table, rows: number, decisions: Decisions): number {
  const spare = rows - table.span;
  if ((table.numbered || spare <= 0) && decisions.chosen.firstId === undefined) return 0;
  const listsReserved = [...table.ids.keys()].some((token) => /^[<[_]*pad[>\]_]*$/i.test(token));
  const proposal = assumed(
    spare > 0 && spare <= MAX_RESERVED && !listsReserved ? spare : 0,
    `The list gives no ids, and leaves ${spare} of the embedding's rows spare.`,
    `该列表没有编号，嵌入表比它多 ${spare} 行。`,
  );
  const options = Array.from({ length: Math.min(spare, MAX_RESERVED) + 1 }, (_, id) => String(id));
  return Number(decisions.decide('firstId', proposal, options));
}

/** The tags that the user gave, or else those in the files, or else those of the tutorial with this layout. */
export function chooseTags(
  tables: Tables,
  structure: Structure,
  { framework }: Contents,
  vocabulary: ReadonlyMap<string, number> | undefined,
  decisions: Decisions,
): TagLayout | undefined {
  const lay = (all: Table[]): { table: Table; layout: TagLayout }[] =>
    all.flatMap((table) => {
      const layout =
        layTags(table, structure, framework) ?? layTags(withoutBlanks(table), structure, framework);
      return layout ? { table, layout } : [];
    });
  const listed = (table: Table): string =>
    JSON.stringify(table.numbered ? Object.fromEntries(table.ids) : [...table.ids.keys()]);
  const likely = (all: Table[]): ReturnType<typeof lay> =>
    lay(
      all.filter(
        (table) => table.span < 300 && (mostlyTags(table) || namedAsTags(table) || table.ids.has('O')),
      ),
    ).sort(
      (a, b) =>
        plainFirst(a.table, b.table) ||
        b.table.span - a.table.span ||
        Number(mostlyTags(b.table)) - Number(mostlyTags(a.table)) ||
        Number(b.table.numbered) - Number(a.table.numbered),
    );

  const emissions = structure.dense.at(-1)!.outputs;
  const { tags: pasted } = decisions.chosen;
  if (pasted !== undefined) {
    const given = pastedTables(pasted);
    decisions.decide(
      'tags',
      read(pasted, `The model scores ${emissions} tags.`, `模型为 ${emissions} 个标签打分。`),
    );
    const [fitting] = lay(given);
    if (fitting) return fitting.layout;
    const { span = 0, ids, numbered } = given[0] ?? {};
    if (!numbered && ids && ids.size < span) throw importProblems.error('repeatedTag');
    throw importProblems.error('tagCount', { expected: emissions, actual: span });
  }

  const saved = likely(tables.saved);
  const classic = isTutorial(structure, framework, vocabulary)
    ? lay([listTable('', TUTORIAL_TAGS[framework])])
    : [];
  // A saved list that does not fit shows that the files come from different runs, so nothing is guessed.
  const found = saved.length > 0 || savedTags(tables) ? saved : [...classic, ...likely(tables.rebuilt())];
  if (!found[0]) return undefined;
  const { table, layout } = found[0];
  const simple = (one: Table): string =>
    one.ids.size === one.span && [...one.ids.keys()].every((tag) => /^[^\s,，、;'"]+$/.test(tag))
      ? [...one.ids]
          .sort((a, b) => a[1] - b[1])
          .map(([tag]) => tag)
          .join()
      : listed(one);
  decisions.decide(
    'tags',
    { ...proposeTags(table, simple(table)), corpus: table.corpus },
    found.map((other) => simple(other.table)),
  );
  return layout;
}

/** A table in the files that is plainly a list of tags, whether or not it fits. */
export function savedTags({ saved }: Tables): Table | undefined {
  return saved.find((table) => !table.loose && mostlyTags(table) && namedAsTags(table));
}

function proposeTags({ name, corpus }: Table, value: string): Proposal {
  if (corpus)
    return assumed(value, `Rebuilt as ${name}. Their order is a guess.`, `由 ${name} 重建，顺序只是推测。`);
  if (name) return read(value, `From ${name}.`, `来自 ${name}。`);
  return assumed(
    value,
    "No file names them. The model is laid out as its framework's classic tutorial, which has these.",
    '没有文件给出标签。模型布局与该框架的经典教程一致，因此采用教程的标签。',
  );
}

function isTutorial(
  { recurrent, dense, crf }: Structure,
  framework: Contents['framework'],
  vocabulary: ReadonlyMap<string, number> | undefined,
): framework is keyof typeof TUTORIAL_TAGS {
  if (!crf || recurrent.length > 1 || dense.length > 1 || recurrent[0]![0]!.cell !== 'lstm') return false;
  return (
    framework === 'mindspore' ||
    (framework === 'tensorflow' && ['<PAD>', '<UNK>'].every((token) => vocabulary?.has(token)))
  );
}

/** Empty rows in a file of tags are not tags. */
function withoutBlanks(table: Table): Table {
  const tags = [...table.ids.keys()].filter((tag) => tag.trim());
  if (table.numbered || table.ids.size + 1 < table.span / 2 || tags.length === table.ids.size) return table;
  return listTable(table.name, tags);
}
