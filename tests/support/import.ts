import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { ImportSession } from '../../src/import/session.ts';
import type { Settings } from '../../src/import/settings.ts';
import { readModel, writeModel } from '../../src/model/file.ts';
import type { Model } from '../../src/model/model.ts';
import { requestAdapter } from './gpu.ts';

export const FIXTURES = 'tests/fixtures/import';
export const CASES = readdirSync(FIXTURES).filter((name) => !name.endsWith('.json'));

export type Files = Record<string, Uint8Array | string>;

/** Every file under a folder, by its path there. */
export function filesIn(folder: string): Record<string, Uint8Array> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, new Uint8Array(readFileSync(join(folder, name)))]));
}

export const fixture = (name: string) => filesIn(join(FIXTURES, name));

export function inputs(files: Files) {
  return Object.entries(files).map(([name, contents]) => {
    const bytes = typeof contents === 'string' ? new TextEncoder().encode(contents) : contents;
    return { name, size: bytes.length, read: async () => bytes.slice() };
  });
}

export async function sessionOf(files: Files) {
  const session = new ImportSession();
  await session.add(inputs(files));
  return session;
}

export async function importFiles(files: Files, settings: Settings = {}) {
  const { report, model } = await (await sessionOf(files)).build(settings);
  const found = Object.fromEntries(
    report.findings.map(({ setting, value, source }) => [setting, `${value} (${source})`]),
  );
  const said = [report.problem, ...report.missing.map(({ problem }) => problem), ...report.warnings];
  return {
    report,
    model,
    found,
    said: said
      .map((problem) => problem?.message ?? '')
      .join('\n')
      .trim(),
  };
}

/** The model as its file gives it back; throws what the report says if there is none. */
export async function importModel(files: Files, settings: Settings = {}) {
  const { model, said } = await importFiles(files, settings);
  if (!model) throw new Error(said);
  return readModel(writeModel(model));
}

export async function openEngine(model: Model, backend = 'reference') {
  const gpu = async () => ({ requestAdapter });
  // The coupled-gate cell runs on the CPU whatever is asked for.
  const lenient = model.recurrent[0]!.cell === 'coupledLstm';
  const engine = await Engine.open(model, { backend, gpu, lenient });
  onTestFinished(() => engine.dispose());
  return engine;
}

export const explain = async (model: Model, text: string) => (await openEngine(model)).explain(text);
