import { create } from 'zustand';
import { newId } from '../storage/ids.ts';
import { chooseBackend, currentModelFile, loadModel, useEngine } from '../engine/store.ts';
import { reportError } from '../ui/alerts.ts';

/** Entities come from the chosen model; the other two from the bundled `words`. */
export type View = 'entities' | 'words' | 'partsOfSpeech';

export const BUNDLED = 'ner';

export interface UserModel {
  id: string;
  name: string;
  file: Blob;
}

export interface ModelChoice {
  view: View;
  /** The model for entities: BUNDLED, or the id of one of the user's. */
  chosen: string;
}

interface ModelsState extends ModelChoice {
  models: readonly UserModel[];
  /** What the user asked for, while its model loads. */
  wanted?: ModelChoice;
}

export const useModels = create<ModelsState>(() => ({ view: 'entities', chosen: BUNDLED, models: [] }));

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
    const bundled = wanted.view !== 'entities' ? 'words' : own ? undefined : BUNDLED;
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

async function findCopy(file: Blob, name: string): Promise<UserModel | undefined> {
  for (const model of useModels.getState().models) {
    if (model.name !== name || model.file.size !== file.size) continue;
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

/**
 * Loads a user's model file, lists and keeps it in place of the one that it `replaces`, and gives its id.
 * Rejects with the cause, and the working model stays.
 */
export function adoptModel(
  content: Uint8Array | Blob,
  fileName?: string,
  replaces?: string,
): Promise<string> {
  return inTurn(async () => {
    await loadModel(content);
    const file = await currentModelFile();
    const name = fileName?.replace(/\.safetensors$/i, '') ?? useEngine.getState().model!.name;
    const model = (await findCopy(file, name)) ?? { id: newId(), name, file };
    loaded = model.id;
    useModels.setState(({ models }) => ({
      view: 'entities',
      chosen: model.id,
      models: models.includes(model) ? models : [...models.filter(({ id }) => id !== replaces), model],
    }));
    return model.id;
  });
}

export async function removeModel(id: string): Promise<void> {
  if (useModels.getState().chosen === id) await choose({ chosen: BUNDLED });
  useModels.setState(({ models }) => ({ models: models.filter((model) => model.id !== id) }));
}
