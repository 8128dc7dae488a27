// The ESLint rule that holds src/ to the layers of docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Each may import only from its own row and the rows above. */
const LAYERS = [
  ['errors.ts', 'crc.ts', 'workers.ts'],
  ['text', 'crf', 'patterns'],
  ['model'],
  ['backends'],
  ['engine'],
  ['document'],
  ['formats', 'scoring'],
  ['mask', 'import', 'train', 'benchmark'],
  ['library', 'index.ts', 'tagger.ts'],
  ['cli', 'app'],
];

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
/** A relative import: whether it takes only types, whether it is a call, and its path. */
const IMPORT = /(?:^(?:import|export) (type )?(?:[^;'=]*? from )?|(import\())'(\.[^']*\.tsx?)'/gm;

/** @type {(path: string) => number} */
const layerOf = (path) => LAYERS.findIndex((names) => names.includes(path.split('/')[0]));

/** A layer's folder, or one of the page's. @type {(path: string) => string} */
const folderOf = (path) => /^(app\/)?[^/]+/.exec(path)[0];

/** @type {(file: string, text: string) => { target: string, index: number, runsFirst: boolean }[]} */
const importsOf = (file, text) =>
  Array.from(text.matchAll(IMPORT), ({ 1: isType, 2: isLazy, 3: path, index }) => ({
    target: posix.join(posix.dirname(file), path),
    index,
    runsFirst: !isType && !isLazy,
  }));

/** Who imports whom: among folders in any way, and among files as they load. */
function readGraphs() {
  const [folders, files] = [new Map(), new Map()];
  const link = (graph, from, to) => graph.set(from, (graph.get(from) ?? new Set()).add(to));
  for (const name of readdirSync(SOURCE, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
    const file = name.replaceAll(sep, '/');
    for (const { target, runsFirst } of importsOf(file, readFileSync(`${SOURCE}/${file}`, 'utf8'))) {
      link(folders, folderOf(file), folderOf(target));
      if (runsFirst) link(files, file, target);
    }
  }
  return { folders, files };
}

/** The shortest cycle through this import, if there is one. @type {(graph: Map<string, Set<string>>, from: string, to: string) => string | undefined} */
function cycleThrough(graph, from, to) {
  if (from === to) return undefined;
  const routes = new Map([[to, `${from} → ${to}`]]); // grows while it is walked
  for (const [node, route] of routes)
    for (const next of graph.get(node) ?? []) if (!routes.has(next)) routes.set(next, `${route} → ${next}`);
  return routes.get(from);
}

let graphs;

/** @type {import('eslint').Rule.RuleModule} */
export const layers = {
  create: ({ filename, sourceCode, report }) => ({
    Program(node) {
      graphs ??= readGraphs();
      const file = relative(SOURCE, filename).replaceAll(sep, '/');
      if (layerOf(file) < 0)
        return report({ node, message: 'Give this folder a layer in tooling/layers.js.' });
      for (const { target, index, runsFirst } of importsOf(file, sourceCode.text)) {
        const [from, to] = [file, target].map(folderOf);
        const cycle =
          cycleThrough(graphs.folders, from, to) ?? (runsFirst && cycleThrough(graphs.files, file, target));
        const loc = sourceCode.getLocFromIndex(index);
        if (layerOf(target) > layerOf(file))
          report({ loc, message: `${from} may not import ${to}, which builds on it.` });
        else if (to === 'app/shell' && from !== to && from !== 'app/main.tsx')
          report({ loc, message: 'The shell composes the features, and none imports it.' });
        else if (cycle) report({ loc, message: `A cycle: ${cycle}.` });
      }
    },
  }),
};
