// One JSON file with the documents, their labels and the dictionary. docs/page.md specifies it.
import * as v from 'valibot';
import { codePointLength } from '../../text/offsets.ts';
import type { Range } from '../../text/ranges.ts';
import { loadDictionary, mergeLines } from '../dictionary/keeper.ts';
import { addDocuments, type TextDocument, useDocuments } from '../document/store.ts';
import { storedLabels, storedText } from '../document/stored.ts';
import { notify } from '../ui/alerts.ts';
import { download } from '../ui/index.ts';
import { useMessages } from './messages.ts';

const VERSION = 1;

const offset = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const labels = v.optional(
  v.array(v.object({ start: offset, end: offset, type: v.nullable(v.string()) })),
  [],
);
const origin = v.looseObject({ file: v.string(), line: v.number() });

const isInOrder = (ranges: Range[]): boolean =>
  ranges.every(({ start }, n) => start >= (ranges[n - 1]?.end ?? 0));

const BackedUpDocument = v.pipe(
  v.object({
    name: v.string(),
    joinLines: v.boolean(),
    text: v.string(),
    parts: v.array(
      v.object({ start: offset, end: offset, origin, standalone: v.boolean(), whole: v.boolean() }),
    ),
    gold: labels,
    entities: labels,
    words: labels,
    checkedEntities: labels,
    checkedWords: labels,
  }),
  v.check(({ text, parts, gold, entities, words, checkedEntities, checkedWords }) => {
    const length = codePointLength(text);
    const spans = [gold, entities, words, checkedEntities, checkedWords].flat();
    return (
      spans.every(({ start, end }) => start < end && end <= length) &&
      [parts, entities, words, checkedEntities, checkedWords].every(isInOrder) &&
      parts.every(({ start, end }) => start <= end && end <= length)
    );
  }),
);

const Backup = v.object({ dictionary: v.string(), documents: v.array(BackedUpDocument) });

function contentOf(document: TextDocument): v.InferOutput<typeof BackedUpDocument> {
  const { name, joinLines, state } = document;
  return v.parse(BackedUpDocument, { name, joinLines, ...storedText(document), ...storedLabels(state) });
}

const ownDocuments = (): TextDocument[] =>
  useDocuments.getState().documents.filter(({ transient, length }) => !transient && length > 0);

export async function downloadBackup(): Promise<void> {
  const dictionary = (await loadDictionary()).useDictionary.getState().source;
  const backup = { zhuanmingBackup: VERSION, dictionary, documents: ownDocuments().map(contentOf) };
  const today = new Date().toLocaleDateString('sv'); // which writes dates as ISO 8601 does
  download(`zhuanming-backup-${today}.json`, JSON.stringify(backup), 'application/json');
}

function parseBackup(text: string): v.InferOutput<typeof Backup> {
  const t = useMessages.current();
  const version = Number(/"zhuanmingBackup"\s*:\s*(\d+)/.exec(text)?.[1]);
  if (!version) throw new Error(t.notBackup);
  if (version > VERSION) throw new Error(t.newer(version));
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), Backup), text);
  if (!parsed.success) throw new Error(t.damaged(v.getDotPath(parsed.issues[0])));
  return parsed.output;
}

/** Adds what a backup holds to the work that is here, and replaces none of it. */
export async function restoreBackup(file: File): Promise<void> {
  const { documents, dictionary } = parseBackup(await file.text());
  const { useDictionary, setDictionary } = await loadDictionary();
  const open = new Set(ownDocuments().map((document) => JSON.stringify(contentOf(document))));
  const added = addDocuments(documents.filter((document) => !open.has(JSON.stringify(document))));
  // The first line for a name is the one that counts, so the lines that are here go first.
  setDictionary(mergeLines('', dictionary, useDictionary.getState().source));
  notify(useMessages.current().restored(added.length, documents.length - added.length));
}
