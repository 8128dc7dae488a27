// Masking, for every front: files → sections → findings → masks → placeholders → copies, read back and searched.
import { tagsEveryWord } from '../crf/scheme.ts';
import type { SentenceTagger } from '../document/pipeline.ts';
import { CodedError, type Problem } from '../errors.ts';
import { NameTable } from '../formats/write/names.ts';
import { spellingAmong } from '../text/name-types.ts';
import { nameKey } from '../text/names.ts';
import { checkCopy } from './copies/check.ts';
import type { Original } from './copies/open.ts';
import { type KeyRow, keyRowOf } from './key.ts';
import { distinctPaths } from './paths.ts';
import { placeholderRewriter, Placeholders, placeholdersIn } from './placeholders.ts';
import { type Choices, type NearMiss, type Plan, planMasks } from './plan.ts';
import { problems } from './problems.ts';
import { placeAt, replaced, type Replacement, type Section, type TypedRange } from './section.ts';
import {
  failureOf,
  identityOf,
  type Survey,
  type SurveyControl,
  surveyFiles,
  type SurveyOptions,
} from './survey.ts';
import { maskableTypes } from './types.ts';

export interface MaskOptions extends SurveyOptions, Choices {
  /** An earlier batch's key. Its names keep their placeholders, and its placeholders go to no other name. */
  earlierKey?: readonly KeyRow[];
}

export interface Mask extends Replacement {
  type: string;
  probability: number;
}

export type CopyResult = { file: string } & ({ path: string; bytes: Uint8Array } | { failure: Problem });

/** Reads the files and decides what to mask. A file that cannot be read is a failure, and the others go on. */
export async function maskFiles(
  tagger: SentenceTagger,
  originals: readonly Original[],
  options: MaskOptions = {},
  control: SurveyControl = {},
): Promise<MaskedBatch> {
  const { name: model, tags, types: modelTypes } = tagger.info;
  if (tagsEveryWord(tags)) throw problems.error('tagsEveryWord', { model });
  const corrections = originals.flatMap((original) =>
    'passages' in original ? original.passages.flatMap(({ corrections = [] }) => corrections) : [],
  );
  const userTypes = [...(options.dictionary ?? []), ...corrections].flatMap(({ type }) => type ?? []);
  const types = maskableTypes(modelTypes, userTypes);
  const chosen = options.types?.map((type) => {
    const known = spellingAmong(types, type) ?? spellingAmong(types, type.toUpperCase());
    if (!known) throw problems.error('unknownType', { type, types });
    return known;
  });
  const survey = await surveyFiles(tagger, originals, options, control);
  return new MaskedBatch(survey, types, { ...options, types: chosen });
}

/** What will leave, for one set of choices. */
export class MaskedBatch {
  /** The table of names, with their placeholders. */
  readonly key: KeyRow[];
  private readonly plan: Plan;
  private readonly masks = new Map<Section, Mask[]>();

  constructor(
    readonly survey: Survey,
    /** Every type that can be chosen. */
    readonly types: readonly string[],
    private readonly options: MaskOptions,
  ) {
    const forbidden = options.dictionary?.filter(({ type }) => type === null) ?? [];
    this.plan = planMasks(survey.findings, { ...options, names: [...forbidden, ...(options.names ?? [])] });
    this.key = this.assignPlaceholders();
  }

  /** The same files under other choices. */
  choose(choices: Choices): MaskedBatch {
    return new MaskedBatch(this.survey, this.types, { ...this.options, ...choices });
  }

  get nearMisses(): readonly NearMiss[] {
    return this.plan.nearMisses;
  }

  masksIn(section: Section): readonly Mask[] {
    return this.masks.get(section) ?? [];
  }

  /** Where its near misses stand. */
  doubtsIn(section: Section): readonly TypedRange[] {
    return this.plan.doubts.get(section) ?? [];
  }

  /** Each copy's path, in the order of the files. */
  paths(): string[] {
    return distinctPaths(
      this.survey.files.map(({ pathSections, extension, open }) => ({
        stem: pathSections.map((section) => replaced(section.text, this.masksIn(section))).join('/'),
        extension: open.isTextCopy ? '.txt' : extension,
        isConverted: open.isTextCopy === true && extension !== '.txt',
      })),
    );
  }

  /** Writes each copy, reads it back and searches it. One in which a name survives is a failure. */
  async *copies(): AsyncGenerator<CopyResult> {
    const paths = this.paths();
    const blanks = this.key.map(({ placeholder }): [string, string] => [placeholder, '\0']);
    const search = { names: this.plan.sureNames, withoutPlaceholders: placeholderRewriter(blanks) };
    for (const [index, { name: file, open, sections }] of this.survey.files.entries()) {
      const masks = new Map(sections.map((section) => [identityOf(section), this.masksIn(section)]));
      try {
        const bytes = await (await open.rewrite((section) => masks.get(identityOf(section))!)).bytes();
        await checkCopy(bytes, file, open, this.options, search);
        yield { file, path: paths[index]!, bytes };
      } catch (error) {
        yield { file, failure: failureOf(error, file) };
      }
    }
  }

  /** The copies as one text, with a heading for each of several. They must be text copies. */
  async *texts(): AsyncGenerator<string> {
    for await (const copy of this.copies()) {
      if ('failure' in copy) throw new CodedError(copy.failure);
      if (this.survey.files.length > 1) yield `==> ${copy.path} <==\n`;
      yield new TextDecoder().decode(copy.bytes);
    }
  }

  /** Fills in the masks, and returns the key. */
  private assignPlaceholders(): KeyRow[] {
    const table = new NameTable();
    const masksByName = new Map<string, Mask[]>();
    for (const { name: file, sections, pathSections } of this.survey.files) {
      for (const section of [...sections, ...pathSections]) {
        const masks = this.plan.masks.get(section)?.map((finding) => {
          const { start, end, type, probability } = finding;
          const mask = { start, end, type, probability, placeholder: '' };
          const name = table.add(section.text, finding, { file, ...placeAt(section, start) });
          if (!masksByName.get(name)?.push(mask)) masksByName.set(name, [mask]);
          return mask;
        });
        if (masks) this.masks.set(section, masks);
      }
    }

    const { earlierKey = [] } = this.options;
    const key = new Map(earlierKey.map((row) => [row.placeholder, row]));
    const spellingsOf = ({ name, aliases }: KeyRow): string[] =>
      [name, ...aliases.split('; ')].filter(Boolean).map(nameKey);
    const earlierRows = new Map(
      earlierKey.flatMap((row) => spellingsOf(row).map((spelling) => [spelling, row])),
    );
    const texts = Array.from(this.survey.findings.keys(), ({ text }) => text);
    const placeholders = new Placeholders(placeholdersIn([...texts, ...key.keys()]));
    for (const row of table.rows()) {
      const earlier = earlierRows.get(nameKey(row.name));
      const placeholder = earlier?.placeholder ?? placeholders.next(row.type);
      if (!earlier) key.set(placeholder, keyRowOf(placeholder, row));
      for (const mask of row.keys.flatMap((name) => masksByName.get(name)!))
        Object.assign(mask, { placeholder, type: row.type });
    }
    return [...key.values()];
  }
}
