import type { EditorState } from '@codemirror/state';
import { stateOf, TextDocument } from '../../document/editing/document.ts';
import { type Problem, problemOf } from '../../errors.ts';
import { optionsForModel, type ReadOptions } from '../../formats/read/options.ts';
import { nextTurn } from '../../workers.ts';
import {
  addDocuments,
  checkRoom,
  closeDocument,
  findDocument,
  MAX_CHARACTERS,
  roomLeft,
  showDocument,
} from '../document/store.ts';
import { useEngine } from '../engine/store.ts';
import { wordProblem } from '../problems/index.ts';
import { newId } from '../storage/ids.ts';
import { dismiss, notify, reportError, useAlerts } from '../ui/alerts.ts';
import { closePanel, openPanel, usePanel } from '../ui/panel.ts';
import { codeOf, columnsIn, isDoubt, waysPast } from './choices.ts';
import { useMessages } from './messages.ts';
import { type CallReader, withReader } from './reader.ts';
import { type Choice, type FileRequest, type OpenedFile, type Question, useOpening } from './store.ts';

const SLOW_MS = 500;

interface Opening extends FileRequest {
  /** The document that was read from the same file another way. */
  replaces?: string;
  /** The questions and notices that these options answer. */
  answered: Problem[];
}

type Read = Opening & { state: EditorState; notices: Problem[] };

/** Says that a file is being read, if that takes long enough to wonder. */
async function announced<Result>(name: string, reading: Promise<Result>): Promise<Result> {
  const message = useMessages.current().reading(name);
  const timer = setTimeout(() => notify(message), SLOW_MS);
  return reading.finally(() => {
    clearTimeout(timer);
    useAlerts
      .getState()
      .alerts.filter((alert) => alert.message === message)
      .forEach(dismiss);
  });
}

/** A file's start in each encoding, for the user to choose by eye. */
export const encodingsOf = (file: File): Promise<Choice[]> =>
  withReader((call) => call((reader) => reader.encodings(file)));

let asked = 0;

/** Asks how to read a file that was refused or, if there is no other way, reports why. */
async function refuse(
  error: unknown,
  file: File,
  call: CallReader,
  rest: Pick<Question, 'options' | 'retry'>,
): Promise<void> {
  const problem = problemOf(error);
  const isEncoding = codeOf(problem) === 'notUtf8';
  if (!isEncoding && !columnsIn(problem) && waysPast(problem).length === 0) {
    const remedy = /^too(Much|ManyBytes)/.test(codeOf(problem)) ? useMessages.current().useCommandLine : '';
    return reportError(remedy ? wordProblem(problem) + remedy : error, file.name);
  }
  const encodings = isEncoding ? await call((reader) => reader.encodings(file)) : undefined;
  useOpening.setState(({ questions }) => ({
    questions: [...questions, { id: asked++, problem, encodings, ...rest }],
  }));
  openPanel('open');
  // Closing the panel leaves the waiting files unopened.
  const stop = usePanel.subscribe(({ open }) => {
    if (open === 'open') return;
    stop();
    useOpening.setState({ questions: [] });
  });
}

/** Settles questions with more options or, without any, leaves their files unopened. */
export async function answer(answered: Question[], options?: ReadOptions): Promise<void> {
  const questions = useOpening.getState().questions.filter((question) => !answered.includes(question));
  useOpening.setState({ questions });
  if (questions.length === 0) closePanel();
  if (options) for (const question of answered) await question.retry({ ...question.options, ...options });
}

export async function openListFile(
  file: File,
  use: (text: string) => void,
  options: ReadOptions = {},
): Promise<void> {
  const panel = usePanel.getState().open;
  async function retry(chosen: ReadOptions): Promise<void> {
    if (panel) openPanel(panel);
    await openListFile(file, use, chosen);
  }
  await withReader((call) =>
    call((reader) => reader.readList(file, options.encoding)).then(use, (error) =>
      refuse(error, file, call, { options, retry }),
    ),
  );
}

export async function openFiles(
  files: readonly File[],
  options: ReadOptions,
  call: CallReader,
): Promise<void> {
  const pairs = await call((reader) => reader.pair(files));
  await open(
    pairs.map(([text, labels]) => ({ file: files[text]!, labels: files[labels], options, answered: [] })),
    call,
  );
}

/** Reads a document's file again, another way. `notice` is what the options take back. */
export async function reopen(id: string, options: ReadOptions, notice?: Problem): Promise<void> {
  const opened = useOpening.getState().byDocument[id]!;
  const { file, labels } = opened;
  const isNew = notice && !opened.answered.some(({ code }) => code === notice.code);
  // Another sheet has its own header and columns.
  const kept = (isNew ? [...opened.answered, notice] : opened.answered).filter(
    (problem) => !options.sheet || codeOf(problem) === 'readSheet',
  );
  const opening = {
    file,
    labels,
    options: notice ? { ...opened.options, ...options } : options,
    replaces: id,
    answered: notice ? kept : [],
  };
  await withReader((call) => open([opening], call));
}

async function open(openings: Opening[], call: CallReader): Promise<void> {
  const t = useMessages.current();
  const { model } = useEngine.getState();
  const forModel = model ? optionsForModel({ tags: model.tags, text: model }) : { wholeNames: true };
  const read: Read[] = [];
  let room = roomLeft();

  for (const opening of openings) {
    const { file, labels, options, replaces, answered } = opening;
    try {
      const request = { file, labels, options: { ...forModel, ...options, maxCharacters: MAX_CHARACTERS } };
      const { content, notices } = await announced(
        file.name,
        call((reader) => reader.read(request)),
      );
      if (!/\S/.test(content.text)) {
        reportError(
          [...notices.map((notice) => `${wordProblem(notice)}${t.fullStop}`), t.empty(file.name)].join(' '),
        );
        continue;
      }
      const growth = content.text.length - (isUntouched(replaces) ? findDocument(replaces)!.length : 0);
      checkRoom(room - growth);
      room -= growth;
      read.push({ ...opening, notices, state: stateOf(content) });
    } catch (error) {
      const problem = problemOf(error);
      const retry = (options: ReadOptions) =>
        withReader((call) =>
          open(
            [
              {
                ...opening,
                options,
                answered: columnsIn(problem) && options.columns ? [...answered, problem] : answered,
              },
            ],
            call,
          ),
        );
      await refuse(error, file, call, { options, retry });
    }
  }
  await nextTurn(); // drawing a long text takes as long again
  show(read);
}

function isUntouched(id: string | undefined): id is string {
  const document = findDocument(id!);
  return document !== undefined && document === useOpening.getState().byDocument[id!]?.original.deref();
}

function show(read: Read[]): void {
  const t = useMessages.current();
  // A document that the user has worked on stays open beside the new reading.
  const stays = read.map(({ replaces }) => findDocument(replaces!) !== undefined && !isUntouched(replaces));
  for (const { replaces } of read) if (isUntouched(replaces)) closeDocument(replaces);
  const documents = addDocuments(
    read.map(({ file, state }, i) => {
      const name = stays[i] ? t.secondReading(file.name) : file.name;
      return new TextDocument({ id: newId(), name, joinLines: false }, state);
    }),
  );

  const opened = read.map(({ file, labels, options, notices, answered }, i): [string, OpenedFile] => [
    documents[i]!.id,
    // The text's own banner offers to join wrapped lines.
    {
      file,
      labels,
      options,
      answered,
      notices: notices.filter((notice) => codeOf(notice) !== 'looksWrapped'),
      original: new WeakRef(documents[i]!),
    },
  ]);
  useOpening.setState(({ byDocument }) => ({ byDocument: { ...byDocument, ...Object.fromEntries(opened) } }));
  if (stays.includes(true)) notify(t.workStays(read[0]!.file.name));
  if (read[0]?.replaces) return;

  const notices = opened.flatMap(([, { notices }]) => notices);
  if (opened[0]?.[1].notices.some(isDoubt)) return openPanel('open');
  if (notices.length > 0) {
    const message =
      wordProblem(notices.find(columnsIn) ?? notices[0]) +
      t.fullStop +
      (notices.length > 1 ? ` ${t.more(notices.length - 1)}` : '');
    const [id] = opened.find(([, file]) => file.notices.length > 0)!;
    notify(message, {
      label: t.review,
      run: () => (findDocument(id) && showDocument(id), openPanel('open')),
    });
  }
  if (documents[0]?.hasGold && !usePanel.getState().open) openPanel('score');
}
