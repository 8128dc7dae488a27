import type { Command } from 'commander';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import type { InputFile } from '../import/files.ts';
import type { Report } from '../import/report.ts';
import { SETTINGS, type Settings } from '../import/settings.ts';
import { shortlist, type Trial } from '../import/trials.ts';
import { modelParts } from '../model/file.ts';
import { labelledSources } from './input.ts';
import { printNotice } from './passages.ts';
import { harmless, print, warn, withProgress } from './terminal.ts';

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
  if (paths.some((path) => resolve(path) === resolve(output))) throw new Error(`${output} is also an input.`);
  const files = (await Promise.all(paths.map(filesAt)))
    .flat()
    .filter(({ name }) => resolve(name) !== resolve(output));
  const session = new (await import('../import/session.ts')).ImportSession();
  await withProgress(
    files.reduce((total, { size }) => total + size, 0),
    (onBytes) => session.add(files, ({ loaded }) => onBytes(loaded)),
  );

  const { report, model } = session.build(settings);
  await print(describe(report).map((line) => `${harmless(line)}\n`));
  for (const { name, failure } of report.files) {
    if (failure && !report.problem?.en.startsWith(name)) warn(`${name}: ${failure.en}`);
  }
  for (const { en } of report.warnings) warn(en);
  if (!model) {
    const needs = report.missing.map(
      ({ part, note }) => note.en + (part === 'tags' ? ' Use --tags A,B,…' : ''),
    );
    throw new Error(report.problem?.en ?? needs.join('\n'));
  }
  await writeFile(output, modelParts(model));
  await print([`\nWrote ${output}\n`]);

  if (labelled === undefined) return;
  const { rankSettings, readSentences } = await import('../import/rank.ts');
  const trials = await rankSettings(
    session,
    settings,
    await readSentences(await labelledSources([labelled]), model, settings, printNotice),
  );
  await print([
    `\nF1 on ${labelled}, with these flags added:\n`,
    ...describeTrials(trials).map((line) => `${harmless(line)}\n`),
  ]);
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
