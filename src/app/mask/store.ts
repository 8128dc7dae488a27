import { create } from 'zustand';
import type { Problem } from '../../errors.ts';
import type { Original } from '../../mask/copies/open.ts';
import type { ColumnChoice } from '../../mask/copies/table.ts';
import { writeKey } from '../../mask/key.ts';
import { isClutter } from '../../mask/paths.ts';
import type { Choices } from '../../mask/plan.ts';
import type { ReviewItem } from '../../mask/preview.ts';
import { nameKey } from '../../text/names.ts';
import { readDocuments } from '../document/results.ts';
import type { FileRequest } from '../open/store.ts';
import { reportError } from '../ui/alerts.ts';
import { download } from '../ui/index.ts';
import type { Overview } from './mask.worker.ts';
import { useMessages } from './messages.ts';
import { MaskSession } from './session.ts';

export type List = 'nearMisses' | 'masked';

/** The user's word on a name, which keeps its place in the list where it was given. */
export interface Decision {
  item: ReviewItem;
  list: List;
  isMasked: boolean;
}

interface MaskState {
  originals: Original[];
  types?: string[];
  columns: ColumnChoice[];
  keepUnchecked: boolean;
  /** By `nameKey`. */
  decisions: ReadonlyMap<string, Decision>;
  session?: MaskSession;
  overview?: Overview;
  /** Present while files are read or written: how far that is, if known. */
  progress?: { share?: number };
  /** The copies that failed their check when they were last saved. */
  survivors: Problem[];
  /** What the preview shows, by index. */
  shown: { file: number; line: number; name?: string };
}

const MAX_BYTES = 500e6;
const EMPTY: MaskState = {
  originals: [],
  columns: [],
  keepUnchecked: false,
  decisions: new Map(),
  survivors: [],
  shown: { file: 0, line: 0 },
};

export const useMask = create<MaskState>(() => EMPTY);

export function startOver(): void {
  useMask.getState().session?.end();
  useMask.setState(EMPTY, true);
}

function choices(): Choices {
  const { types, decisions } = useMask.getState();
  const names = [...decisions.values()].flatMap(({ item: { text, aliases, type }, isMasked }) =>
    [text, ...aliases].map((text) => ({ text, type: isMasked ? type : null })),
  );
  return { types, names };
}

let queue = Promise.resolve();

/** The worker holds one batch, so jobs take turns. One whose session has been ended is dropped. */
function inTurn(job: (session: MaskSession) => Promise<Partial<MaskState>>): Promise<void> {
  const session = useMask.getState().session!;
  const isLive = (): boolean => useMask.getState().session === session;
  return (queue = queue.then(async () => {
    try {
      const change = isLive() && (await job(session));
      if (change && isLive()) useMask.setState({ ...change, progress: undefined });
    } catch (error) {
      if (!isLive()) return;
      reportError(error);
      useMask.setState({ progress: undefined });
    }
  }));
}

/** Reads the files again, after a change that the model or the readers must see. */
export function readAgain(change: Partial<MaskState> = {}): Promise<void> {
  const { session } = useMask.getState();
  if (!session?.isCurrent) session?.end();
  useMask.setState({ ...change, session: session?.isCurrent ? session : new MaskSession(), progress: {} });
  return inTurn(async (session) => {
    const { originals, columns, keepUnchecked } = useMask.getState();
    useMask.setState({ progress: {} });
    const onProgress = (share: number): void =>
      useMask.setState((state) => (state.progress ? { progress: { share } } : state));
    const overview = await session
      .read(originals, { columns, keepUnchecked, ...choices() }, onProgress)
      .catch((error) => {
        // No earlier preview may pass for the present one.
        if (!session.ended) useMask.setState({ overview: undefined });
        throw error;
      });
    return { overview, survivors: [] };
  });
}

function choose(change: Partial<MaskState>): Promise<void> {
  useMask.setState(change);
  return inTurn(async (session) => ({ overview: await session.call((remote) => remote.choose(choices())) }));
}

export const chooseTypes = (types: string[]): Promise<void> => choose({ types });

export function decide(decision: Decision): Promise<void> {
  const decisions = new Map(useMask.getState().decisions);
  const key = nameKey(decision.item.text);
  return choose({
    decisions: decisions.set(key, { ...(decisions.get(key) ?? decision), isMasked: decision.isMasked }),
  });
}

function unlistedItem(text: string, type: string): ReviewItem {
  const { file, line } = useMask.getState().shown;
  return { text, aliases: [], type, probability: 1, count: 1, context: '', file, line };
}

/** Decides on a name by its text, whether a list has it or not. */
export function decideOn(text: string, isMasked: boolean, type?: string): Promise<void> {
  const overview = useMask.getState().overview!;
  const isSame = ({ text: listed, aliases }: ReviewItem): boolean =>
    [listed, ...aliases].some((spelling) => nameKey(spelling) === nameKey(text));
  const list = overview.masked.some(isSame) ? 'masked' : 'nearMisses';
  const item = overview[list].find(isSame) ?? unlistedItem(text, overview.types[0]!);
  return decide({ item: { ...item, type: type ?? item.type }, list, isMasked });
}

export const addFiles = (files: readonly File[]): Promise<void> =>
  add(files.map((file) => ({ file, options: {} })));

/** The files behind the open documents, which know nothing of the names that the user has marked there. */
export async function addOpenFiles(sources: readonly FileRequest[]): Promise<void> {
  const decisions = new Map<string, Decision>();
  for (const { entities } of await readDocuments()) {
    for (const { text, type } of entities.filter(({ source }) => source === 'user'))
      decisions.set(nameKey(text), { item: unlistedItem(text, type), list: 'masked', isMasked: true });
  }
  useMask.setState({ decisions });
  await add(sources);
}

async function add(sources: readonly FileRequest[]): Promise<void> {
  const visible = sources.filter(({ file }) => !isClutter(file.webkitRelativePath || file.name));
  const held = useMask
    .getState()
    .originals.reduce((sum, original) => sum + ('bytes' in original ? original.bytes.length : 0), 0);
  if (visible.reduce((sum, { file }) => sum + file.size, held) > MAX_BYTES)
    return reportError(useMessages.current().tooLarge(MAX_BYTES / 1e6));
  const added: Original[] = [];
  for (const { file, options } of visible) {
    // The folder that was picked is not part of a copy's path.
    const name = file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name;
    await file.arrayBuffer().then(
      (buffer) => added.push({ name, bytes: new Uint8Array(buffer), encoding: options.encoding }),
      (error: unknown) => reportError(error, name),
    );
  }
  if (added.length > 0) await readAgain({ originals: [...useMask.getState().originals, ...added] });
}

export function setEncoding(names: readonly string[], encoding?: string): Promise<void> {
  const { originals } = useMask.getState();
  return readAgain({
    originals: originals.map((original) =>
      names.includes(original.name) ? { ...original, encoding } : original,
    ),
  });
}

export function saveCopies(): Promise<void> {
  useMask.setState({ progress: {} });
  return inTurn(async (session) => {
    const { name, bytes, failures } = await session.call((remote) => remote.copies());
    if (name && bytes) download(name, bytes);
    return { survivors: failures };
  });
}

export function saveKey(): Promise<void> {
  return inTurn(async (session) => {
    download('names-and-key.csv', writeKey(await session.call((remote) => remote.key())), 'text/csv');
    return {};
  });
}
