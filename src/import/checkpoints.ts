import type { Contents } from './containers/contents.ts';
import { compareNames, isTrainingState } from './conventions/names.ts';
import { hasRecurrentLayer, namedTransitions } from './conventions/structure.ts';
import { baseName, type FileFindings } from './files.ts';
import { importProblems } from './problems.ts';
import { assumed, type Decisions, inferred } from './settings.ts';
import { sizeOf, type Tensor } from './tensor.ts';

/** One network, and the files that it comes from. */
export interface Checkpoint {
  name: string;
  files: string[];
  contents: Contents;
}

/** The network to import: of several, the one that the files point to. Undefined if no file holds tensors. */
export function chooseCheckpoint(files: FileFindings[], decisions: Decisions): Checkpoint | undefined {
  const all = files.flatMap(({ name, contents }) => (contents?.tensors.length ? split(name, contents) : []));
  const networks = all.filter(({ contents }) => hasRecurrentLayer(contents));
  const size = ({ contents }: Checkpoint): number =>
    contents.tensors.reduce((sum, { shape }) => sum + sizeOf(shape), 0);
  if (networks.length === 0) return all.sort((a, b) => size(b) - size(a))[0];

  const latest = files
    .map(({ text }) => /^model_checkpoint_path: "(?:.*[/\\])?(.*)"/.exec(text ?? '')?.[1])
    .find(Boolean);
  const isLatest = ({ name }: Checkpoint): boolean => baseName(name) === `${latest}.index`;
  const merit = (one: Checkpoint): number =>
    4 * Number(isLatest(one)) +
    2 * Number(!!namedTransitions(one.contents.tensors)) +
    Number(/best/i.test(baseName(one.name)));
  networks.sort((a, b) => merit(b) - merit(a) || compareNames(b.name, a.name));

  let checkpoint = networks[0]!;
  if (networks.length > 1 || decisions.chosen.checkpoint) {
    const proposal = isLatest(checkpoint)
      ? inferred(
          checkpoint.name,
          'The file "checkpoint" names it as the latest.',
          '“checkpoint”文件指明它是最新的。',
        )
      : assumed(
          checkpoint.name,
          `It looks the best or the latest of ${networks.length}.`,
          `在 ${networks.length} 个检查点中，它看起来最好或最新。`,
        );
    const name = decisions.decide(
      'checkpoint',
      proposal,
      networks.map((network) => network.name),
    );
    const named =
      networks.find((network) => network.name === name) ??
      networks.find((network) => baseName(network.name) === name);
    if (!named) throw importProblems.error('noSuchCheckpoint', { name });
    checkpoint = named;
  }
  return all.filter((other) => !networks.includes(other)).reduce(supplement, checkpoint);
}

/** A trainer that was saved whole may hold the network twice, as `model` and `best_model`. */
function split(file: string, contents: Contents): Checkpoint[] {
  const groups = new Map<string, Tensor[]>();
  for (const tensor of contents.tensors.filter((tensor) => !isTrainingState(tensor))) {
    const key = tensor.name.split('.')[0]!;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(tensor);
  }
  const copies = [...groups].filter(
    ([, tensors]) =>
      hasRecurrentLayer({ ...contents, tensors }) && tensors.some(({ name }) => /emb/i.test(name)),
  );
  if (copies.length < 2) return [{ name: file, files: [file], contents }];
  return copies.map(([key, tensors]) => ({
    name: `${file}:${key}`,
    files: [file],
    contents: { ...contents, tensors },
  }));
}

/** Adds a CRF or an embedding that the network lacks and another file holds. */
function supplement(checkpoint: Checkpoint, other: Checkpoint): Checkpoint {
  const [own, offered] = [checkpoint.contents.tensors, other.contents.tensors];
  const tensors = namedTransitions(own)
    ? []
    : offered.filter(({ name }) => /trans(?!form)|chain|boundary|crf|start|end/i.test(name));
  const lacksEmbedding = !own.some(({ name, shape }) => /emb|lookup/i.test(name) && shape.length === 2);
  const table =
    lacksEmbedding && offered.length === 1 && tensors.length === 0 && offered[0]!.shape.length === 2
      ? offered[0]
      : undefined;
  if (table && /emb|vec/i.test(other.name + table.name))
    tensors.push({ ...table, name: `${baseName(other.name)}/embedding` });
  if (tensors.length === 0) return checkpoint;
  const renamed = tensors.map((tensor) => ({
    ...tensor,
    name: tensor.name.replace(/^.*?([^/]*)\.npy$/, '$1'),
  }));
  return {
    ...checkpoint,
    files: [...checkpoint.files, ...other.files],
    contents: { ...checkpoint.contents, tensors: [...own, ...renamed] },
  };
}
