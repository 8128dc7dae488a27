import { inFile, type Problem, problemOf } from '../errors.ts';
import type { Model } from '../model/model.ts';
import { assemble } from './assemble.ts';
import { chooseCheckpoint } from './checkpoints.ts';
import { findStructure, hasRecurrentLayer } from './conventions/structure.ts';
import { baseName, type InputFile, type FileFindings, Source } from './files.ts';
import { importProblems } from './problems.ts';
import { describeLayers, describeTensors, type Report } from './report.ts';
import { assumed, Decisions, SETTINGS, type SettingName, type Settings } from './settings.ts';
import {
  chooseTags,
  chooseVocabulary,
  savedTags,
  type Tables,
  vocabularyCandidates,
} from './vocabularies/choose.ts';

export interface Outcome {
  report: Report;
  /** Absent while the report has a problem, or something is missing. */
  model?: Model;
  /** The orders that were found by trying them on the corpus. */
  tested?: Settings;
}

export interface Progress {
  file: string;
  loaded: number;
  total: number;
}

const BUNDLE_PART = /\.(index|data-\d+-of-\d+)$/;

/** The files of one import, which may arrive together or one at a time. */
export class ImportSession {
  #sources: Source[] = [];
  /** The files that first gave a model. Later ones may be the beginning of the next import. */
  #completedWith: ReadonlySet<Source> | undefined;

  /** A file replaces an earlier one of its name. */
  async add(files: readonly InputFile[], onProgress?: (progress: Progress) => void): Promise<void> {
    const read = (file: InputFile): Promise<Uint8Array> => {
      const report = (loaded: number): void => onProgress?.({ file: file.name, loaded, total: file.size });
      report(0);
      return file.read(report);
    };
    for (let fresh = files.map((file) => new Source(file)); fresh.length > 0;) {
      this.remove(fresh.map(({ file }) => file.name));
      this.#sources.push(...fresh);
      fresh = [];
      for (const source of [...this.#sources]) {
        const inside = await source.open(this.#sources, read);
        if (inside.length > 0) this.#sources = this.#sources.filter((other) => other !== source);
        fresh = fresh.concat(inside);
      }
    }
  }

  /**
   * Adds files, but lets go of the earlier ones if these bring another checkpoint, which must not run with
   * its forerunner's vocabulary or tags. Gives true if it did.
   */
  async addOrRestart(
    files: readonly InputFile[],
    onProgress?: (progress: Progress) => void,
  ): Promise<boolean> {
    const ended = this.#sources.filter((source) => source.isNetwork || source.isBroken);
    const earlier = new Set(this.#sources);
    await this.add(files, onProgress);
    // Until there is a model, a file of the same name is another try at the same checkpoint.
    const completed = this.#completedWith;
    if (!completed && !ended.some((source) => this.#sources.includes(source))) return false;

    const added = this.#sources.filter((source) => !earlier.has(source));
    const isUsed = ({ file }: Source): boolean =>
      this.buildUntested({}).report.files.some(({ name, used }) => used && name === file.name);
    const restarts = added.some(
      (source) =>
        source.isNetwork ||
        source.isBroken ||
        BUNDLE_PART.test(source.file.name) ||
        (source.contents?.tensors.length && source.contents.framework !== 'arrays' && !isUsed(source)),
    );
    if (!restarts) return false;
    this.#sources = completed
      ? this.#sources.filter((source) => !completed.has(source) && !ended.includes(source))
      : added;
    this.#completedWith = undefined;
    // An index that was read with its forerunner's data must wait for its own.
    const orphans = this.#sources.filter(({ companions }) =>
      companions.some((other) => !this.#sources.includes(other)),
    );
    await this.add(
      orphans.map(({ file }) => file),
      onProgress,
    );
    return true;
  }

  remove(names: readonly string[]): void {
    const gone = new Set(names);
    this.#sources = this.#sources.filter(({ file }) => !gone.has(file.name));
  }

  /** Builds the model under these settings. Whatever is wrong with the files is in the report, never thrown. */
  async build(settings: Settings = {}): Promise<Outcome> {
    let outcome = this.buildUntested(settings);

    const corpus = this.#sources.find(
      ({ file }) => file.name === outcome.report.findings.find(({ corpus }) => corpus)?.corpus,
    );
    if (outcome.model && corpus) {
      const { testOnCorpus } = await import('./corpus-test.ts');
      outcome = await testOnCorpus((tested) => this.buildUntested(settings, tested), {
        name: corpus.file.name,
        text: corpus.text!,
      });
    }
    if (outcome.model) this.#completedWith ??= new Set(this.#sources);
    return outcome;
  }

  /** The same, with tables that were rebuilt from a corpus taken on trust. */
  buildUntested(settings: Settings, tested?: Settings): Outcome {
    const decisions = new Decisions(settings, tested);
    const { findings, warnings } = decisions;
    const report: Report = { files: [], missing: [], layers: [], tensors: [], findings, warnings };
    const readings = this.#sources.map((source) => source.findings(settings.encoding ?? 'utf-8'));
    const used = new Set<string>();
    let model: Model | undefined;
    try {
      model = this.#build(readings, decisions, report, used);
    } catch (error) {
      report.problem = problemOf(error);
    }

    for (const { file, companions } of this.#sources)
      if (used.has(file.name)) companions.forEach((other) => used.add(other.file.name));
    const cited = findings.flatMap(({ value, evidence }) => [value, evidence.en]).join('\n');
    report.files = readings.map(({ name, contents, tables, failure }) => ({
      name,
      format: contents?.format,
      used: used.has(name) || ((tables.length > 0 || cited.includes(`${name}:`)) && cited.includes(name)),
      failure,
    }));
    const order = Object.keys(SETTINGS) as SettingName[];
    findings.sort((a, b) => order.indexOf(a.setting) - order.indexOf(b.setting));
    return { report, model, tested };
  }

  #build(
    readings: FileFindings[],
    decisions: Decisions,
    report: Report,
    used: Set<string>,
  ): Model | undefined {
    const checkpoint = chooseCheckpoint(readings, decisions);
    const failed = readings.find(({ failure }) => failure);
    if (failed && !(checkpoint && hasRecurrentLayer(checkpoint.contents)))
      throw inFile(failed.name, failed.failure);
    const undecoded = readings.find(({ notText }) => notText)?.notText;
    if (!checkpoint) {
      if (undecoded) report.warnings.push(undecoded);
      return void report.missing.push({ part: 'checkpoint', problem: missingCheckpoint(readings) });
    }

    const { contents } = checkpoint;
    checkpoint.files.forEach((name) => used.add(name));
    report.tensors = describeTensors(contents.tensors);
    let structure;
    try {
      structure = findStructure(contents);
    } catch (error) {
      throw inFile(checkpoint.name, error);
    }
    report.tensors = describeTensors(contents.tensors, structure);
    report.layers = describeLayers(structure);
    report.warnings.push(...(contents.warnings ?? []), ...structure.warnings);
    for (const { name, shape } of structure.unused)
      report.warnings.push(importProblems.notice('unusedTensor', { name, shape }));

    // Among equals, the checkpoint's own tables come first, and then the files added last.
    const ordered = readings.toReversed().sort((a, b) => Number(used.has(b.name)) - Number(used.has(a.name)));
    const tables: Tables = {
      saved: ordered.flatMap((reading) => reading.tables),
      rebuilt: () => this.#sources.flatMap((source) => source.rebuilt()),
    };
    const rows = structure.embedding.shape[0]!;
    const vocabulary = chooseVocabulary(tables, rows, decisions);
    if (!vocabulary) report.missing.push({ part: 'vocabulary', problem: missingVocabulary(tables, rows) });
    const layout = chooseTags(tables, structure, contents, vocabulary, decisions);
    if (!layout)
      report.missing.push({ part: 'tags', problem: missingTags(tables, structure.dense.at(-1)!.outputs) });

    const suspect = report.missing.length > 0 && undecoded;
    if (suspect || decisions.chosen.encoding) {
      decisions.decide(
        'encoding',
        assumed('utf-8', 'Text files do not record it.', '文本文件不记录自身的编码。'),
      );
    }
    if (suspect) report.warnings.push(suspect);
    if (!vocabulary || !layout) return undefined;

    const config = new Map(readings.flatMap((reading) => [...reading.config]));
    const name = baseName(checkpoint.files[0]!).replace(/(\.(ckpt|weights|pth))?\.\w+$/, '') || 'model';
    return assemble(name, { vocabulary, config, contents, structure, layout }, decisions);
  }
}

function missingCheckpoint(readings: FileFindings[]): Problem {
  const prefix = readings
    .map(({ name }) => /^(.*)\.data-\d+-of-\d+$/.exec(baseName(name))?.[1])
    .find(Boolean);
  return prefix
    ? importProblems.notice('noIndex', { name: `${prefix}.index` })
    : importProblems.notice('noCheckpoint');
}

function missingVocabulary({ saved }: Tables, rows: number): Problem {
  const nearest = vocabularyCandidates(saved).sort((a, b) => b.span - a.span)[0];
  const misfit =
    nearest && !nearest.loose && nearest.span > 10 ? { name: nearest.name, ids: nearest.span } : undefined;
  return importProblems.notice('noVocabulary', { rows, misfit });
}

function missingTags(tables: Tables, count: number): Problem {
  const listed = savedTags(tables);
  return importProblems.notice('noTags', {
    count,
    misfit: listed && { name: listed.name, ids: listed.span },
  });
}
