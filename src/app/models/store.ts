import { create } from 'zustand';
import { chooseBackend, currentModelFile, fileOf, loadModel, useEngine } from '../engine/store.ts';
import { newId } from '../storage/ids.ts';
import { reportError } from '../ui/alerts.ts';

/** Entities come from the chosen model; the other two from the bundled `words`. */
export type View = 'entities' | 'words' | 'partsOfSpeech';

export const BUNDLED = 'ner';
export const WORDS = 'words';

export interface UserModel {
  id: string;
  name: string;
  file: Blob;
  /** When it was first listed, in milliseconds. Unknown for a model that the first release stored. */
  added?: number;
}

export interface ModelChoice {
  view: View;
  /** The model for entities: BUNDLED, or the id of one of the user's. */
  chosen: string;
}

interface ModelsState extends ModelChoice {
  /** Oldest first. */
  models: readonly UserModel[];
  /** Those that the user removed, which can come back until the page closes. */
  removed: readonly UserModel[];
  /** What the user asked for, while its model loads. */
  wanted?: ModelChoice;
  /** The user's own choice, while the lesson has put the bundled model in its place. */
  setAside?: ModelChoice;
}

export const useModels = create<ModelsState>(() => ({
  view: 'entities',
  chosen: BUNDLED,
  models: [],
  removed: [],
}));

/** A model that was dropped in during the lesson stays. */
export const ownChoice = (state = useModels.getState()): ModelChoice =>
  (state.chosen === BUNDLED && state.setAside) || state;

/** The name or id of the model in the engine. */
let loaded: string | undefined;
let turn: Promise<unknown> = Promise.resolve();

/** One load at a time, so that the last one asked for is the one that stays. */
function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const result = turn.then(task);
  turn = result.catch(() => undefined);
  return result;
}

/** Switches view or model. If the model does not load, says why and stays as it was. */
export function choose(change: Partial<ModelChoice>): Promise<void> {
  const state = useModels.getState();
  const { view, chosen } = state.wanted ?? state;
  const wanted = { view, chosen, ...change };
  useModels.setState({ wanted });
  const isWanted = (): boolean => useModels.getState().wanted === wanted;
  return inTurn(async () => {
    if (!isWanted()) return;
    const own = useModels.getState().models.find(({ id }) => id === wanted.chosen);
    const bundled = wanted.view !== 'entities' ? WORDS : own ? undefined : BUNDLED;
    try {
      if (loaded !== (bundled ?? wanted.chosen)) await loadModel(bundled ?? own!.file);
      loaded = bundled ?? wanted.chosen;
      useModels.setState({ view: wanted.view, chosen: own?.id ?? BUNDLED });
    } catch (error) {
      reportError(error);
    }
    if (isWanted()) useModels.setState({ wanted: undefined });
  });
}

/** Loads the first model. If it fails, tries the automatic backend, and then the bundled model. */
export async function startEngine(choice: Partial<ModelChoice>): Promise<void> {
  const hasModel = (): boolean => useEngine.getState().model !== undefined;
  await choose(choice);
  if (!hasModel() && useEngine.getState().choice !== 'auto')
    await chooseBackend('auto').then(() => choose(choice));
  if (!hasModel() && loadsAnother(choice)) await choose({ view: 'entities', chosen: BUNDLED });
}

const loadsAnother = ({ view = 'entities', chosen = BUNDLED }: Partial<ModelChoice>): boolean =>
  view !== 'entities' || chosen !== BUNDLED;

async function findCopy(file: Blob): Promise<UserModel | undefined> {
  for (const model of useModels.getState().models) {
    if (model.file.size !== file.size) continue;
    const [ours, theirs] = [
      new Uint8Array(await file.arrayBuffer()),
      new Uint8Array(await model.file.arrayBuffer()),
    ];
    let at = 0;
    while (at < ours.length && ours[at] === theirs[at]) at++;
    if (at === ours.length) return model;
  }
  return undefined;
}

export const byDate = (a: UserModel, b: UserModel): number =>
  (a.added ?? 0) - (b.added ?? 0) || a.id.localeCompare(b.id);

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that none of the `others` has. */
export function distinctName(wanted: string, others = useModels.getState().models): string {
  const taken = new Set([BUNDLED, WORDS, ...others.map(({ name }) => name.toLowerCase())]);
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}-${number}`;
  return name;
}

/** The name of a bundled model or of one of the user's, by its id. */
export const nameOfModel = (id: string, { models } = useModels.getState()): string =>
  models.find((model) => model.id === id)?.name ?? id;

/** The file of a bundled model or of one of the user's, whether or not it is the one in use. */
export async function fileOfModel(id: string): Promise<Blob> {
  const own = useModels.getState().models.find((model) => model.id === id);
  return (
    own?.file ?? inTurn(() => (id === loaded ? currentModelFile() : fileOf(id === WORDS ? WORDS : BUNDLED)))
  );
}

/**
 * Loads a user's model file, lists and keeps it in place of the one that it `replaces`, and gives its id. A file
 * that is listed already keeps its row. Rejects with the cause, and the working model stays.
 */
export function adoptModel(
  content: Uint8Array | Blob,
  fileName?: string,
  replaces?: string,
): Promise<string> {
  return inTurn(async () => {
    await loadModel(content);
    const file = await currentModelFile();
    const copy = await findCopy(file);
    const { models } = useModels.getState();
    const replaced = models.find(({ id }) => id === replaces);
    const name =
      replaced?.name ??
      distinctName(fileName?.replace(/\.safetensors$/i, '') || useEngine.getState().model!.name);
    const model = copy ?? { id: newId(), name, file, added: replaced?.added ?? Date.now() };
    loaded = model.id;
    useModels.setState({
      view: 'entities',
      chosen: model.id,
      models: copy ? models : [...models.filter((other) => other !== replaced), model].sort(byDate),
    });
    return model.id;
  });
}

export function renameModel(id: string, wanted: string): void {
  const { models } = useModels.getState();
  const name = distinctName(
    wanted,
    models.filter((model) => model.id !== id),
  );
  useModels.setState({ models: models.map((model) => (model.id === id ? { ...model, name } : model)) });
}

/** The model in use goes only once the bundled one has taken its place. */
export async function removeModel(id: string): Promise<void> {
  if (useModels.getState().chosen === id) await choose({ chosen: BUNDLED });
  const { models, removed, chosen } = useModels.getState();
  const model = models.find((other) => other.id === id);
  if (!model || chosen === id) return;
  useModels.setState({ models: models.filter((other) => other !== model), removed: [...removed, model] });
}

export function restoreModel(model: UserModel): void {
  useModels.setState(({ models, removed }) => ({
    models: [...models, { ...model, name: distinctName(model.name) }].sort(byDate),
    removed: removed.filter((other) => other !== model),
  }));
}
