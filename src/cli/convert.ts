import type { Command } from 'commander';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { inFile } from '../errors.ts';
import type { InputFile } from '../import/files.ts';
import type { Report } from '../import/report.ts';
import { SETTINGS, type Settings } from '../import/settings.ts';
import { shortlist, type Trial } from '../import/trials.ts';
import { modelParts, readModel } from '../model/file.ts';
import { labelledSources } from './input.ts';
import { Inputs } from './output.ts';
import { printNotice } from './passages.ts';
import { withRemedy } from './remedies/index.ts';
import { escapeControls, print, warn, withProgress } from './terminal.ts';

interface Options extends Settings {
  output: string;
  labelled?: string;
}

export function register(program: Command): void {
  const command = program
    .command('convert')
    .description("turn a framework's checkpoint and vocabulary into a model file")
    .argument('<file...>', 'checkpoints, vocabularies, tag lists or a training corpus; also folders and zips')
    .requiredOption('-o, --output <model.safetensors>', 'where to write the model')
    .option('--labelled <file>', 'rank the uncertain settings by their F1 on these labelled sentences');
  for (const [name, { label, syntax }] of Object.entries(SETTINGS)) {
    command.option(
      `${flagOf(name)} <${syntax}>`,
      label.en.replace(/^(?!Latin)[A-Z](?=[a-z])/, (first) => first.toLowerCase()),
    );
  }
  command.action(convert);
}

function flagOf(setting: string): string {
  return `--${setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

async function convert(paths: string[], { output, labelled, ...settings }: Options): Promise<void> {
  const found = (await Promise.all(paths.map(filesAt))).flat();
  // The model that an earlier run left in the folder is no input, and may be replaced.
  const isRerun = !paths.some((path) => resolve(path) === resolve(output)) && (await isModelFile(output));
  const files = found.filter(({ name }) => !(isRerun && resolve(name) === resolve(output)));
  const target = await (await Inputs.of([...files.map(({ name }) => name), labelled])).output(output);
  const session = new (await import('../import/session.ts')).ImportSession();
  await withProgress(
    files.reduce((total, { size }) => total + size, 0),
    (onBytes) => session.add(files, ({ loaded }) => onBytes(loaded)),
  );

  const { report, model } = await session.build(settings);
  await print(describe(report).map((line) => `${escapeControls(line)}\n`));
  for (const { name, failure } of report.files) {
    if (failure && report.problem?.place?.file !== name) warn(withRemedy(inFile(name, failure)));
  }
  for (const warning of report.warnings) warn(withRemedy(warning));
  if (!model) {
    const causes = report.problem ? [report.problem] : report.missing.map(({ problem }) => problem);
    throw new Error(causes.map(withRemedy).join('\n'));
  }

  if (labelled !== undefined) {
    const { rankSettings, readSentences } = await import('../import/rank.ts');
    const sentences = await readSentences(await labelledSources([labelled]), model, settings, printNotice);
    const trials = describeTrials(await rankSettings(session, settings, sentences));
    await print([
      `\nF1 on ${labelled}, with these flags added:\n`,
      ...trials.map((line) => `${escapeControls(line)}\n`),
    ]);
  }
  await target.write(modelParts(model));
  await print([`\nWrote ${output}\n`]);
}

async function isModelFile(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false;
  return readFile(path)
    .then(readModel)
    .then(
      () => true,
      () => false,
    );
}

async function filesAt(path: string): Promise<InputFile[]> {
  const found = await stat(path).catch(() => undefined);
  if (!found) throw new Error(`There is no file "${path}".`);
  if (found.isDirectory()) {
    const entries = await readdir(path, { withFileTypes: true });
    const visible = entries.filter((entry) => !entry.name.startsWith('.'));
    // Links to files are followed; links to folders could loop.
    const inside = await Promise.all(
      visible.map(async (entry) => {
        const inner = join(path, entry.name);
        const follow = entry.isDirectory() || (await stat(inner).catch(() => undefined))?.isFile();
        return follow ? filesAt(inner) : [];
      }),
    );
    return inside.flat();
  }
  async function read(onBytes?: (loaded: number) => void): Promise<Uint8Array> {
    const { buffer, byteOffset, length } = await readFile(path);
    onBytes?.(length);
    return new Uint8Array(buffer, byteOffset, length);
  }
  return [{ name: path.replaceAll(sep, '/'), size: found.size, read }];
}

function describe({ files, layers, tensors, findings }: Report): string[] {
  const used = files.filter((file) => file.used);
  const ignored = files.length - used.length;
  const sections = {
    Files: [
      ...used.map(({ name, format }) => name + (format ? ` (${format})` : '')),
      ...(used.length > 0 && ignored > 0 ? [`and ${ignored} not used`] : []),
    ],
    Layers: layers.map(({ en }) => en),
    Tensors: layers.length > 0 ? [] : tensors.map(({ name, shape }) => `${name} [${shape.join(', ')}]`),
    Settings: findings.map(({ setting, value, source, evidence }) => {
      const flag = `${flagOf(setting)} ${value}`;
      return `${source.padEnd(9)}${flag.padEnd(32)}${source === 'chosen' ? '' : ` ${evidence.en}`}`.trimEnd();
    }),
  };
  return Object.entries(sections).flatMap(([title, lines]) =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [],
  );
}

function describeTrials(trials: Trial[]): string[] {
  return shortlist(trials).map(({ changes, f1 }) => {
    const flags = Object.entries(changes).map(([setting, value]) => `${flagOf(setting)} ${value}`);
    return `  ${(100 * f1).toFixed(1).padStart(5)}  ${flags.join(' ') || '(none, as written)'}`;
  });
}
