import { create } from 'zustand';
import { parseOptionsFor } from '../../formats/labelled/tokens.ts';
import type { FileOptions, WholeFile } from '../../formats/read/whole-file.ts';
import { addDocuments, checkRoom, closeDocument, roomLeft } from '../document/store.ts';
import { Connection } from '../engine/connection.ts';
import { useEngine } from '../engine/store.ts';
import { dismiss, notify, reportError, useAlerts } from '../ui/alerts.ts';
import { closePanel, openPanel, usePanel } from '../ui/panel.ts';
import { useMessages } from './messages.ts';
import type { Choice, Read, Refusal } from './open.worker.ts';
import workerUrl from './open.worker.ts?worker&url';

const MAX_MEGABYTES = 200;
const SLOW_MS = 500;

interface Request {
  file: File;
  options: FileOptions;
  /** The document that it takes the place of. */
  replaces?: string;
}

/** A file that opens once the user has chosen how to read it. */
export interface Question extends Request {
  id: number;
  about: 'encoding' | 'column' | 'malformed' | 'otherColumn';
  cause?: string;
  choices: Choice[];
}

export const useQuestions = create<{ questions: Question[] }>(() => ({ questions: [] }));
let asked = 0;

function ask(question: Omit<Question, 'id'>): void {
  useQuestions.setState(({ questions }) => ({ questions: [...questions, { ...question, id: asked++ }] }));
  openPanel('open');
}

/** Settles questions with one choice or, without one, leaves their files unopened. */
export async function answer(answered: Question[], choice?: Choice): Promise<void> {
  const questions = useQuestions.getState().questions.filter((question) => !answered.includes(question));
  useQuestions.setState({ questions });
  if (questions.length === 0) closePanel();
  if (choice)
    await open(
      answered.map((request) => ({ ...request, options: { ...request.options, ...choice.options } })),
    );
}

function columnChoices(headings: string[]): Choice[] {
  return headings.map((heading, i) => ({
    label: `${i + 1}`,
    preview: heading,
    options: { column: `${i + 1}` },
  }));
}

function refuse(request: Request, { problem, message, headings, encodings }: Refusal): void {
  const t = useMessages.current();
  if (problem === 'encoding') ask({ ...request, about: problem, choices: encodings });
  else if (problem === 'column') ask({ ...request, about: problem, choices: columnChoices(headings) });
  else if (problem !== 'malformed') reportError(t.advice[problem](request.file.name));
  else if (/\.(pdf|docx|gz)$/i.test(request.file.name)) reportError(message, request.file.name);
  else
    ask({
      ...request,
      about: problem,
      cause: message,
      choices: [{ label: t.asText, options: { as: 'text' } }],
    });
}

/** Runs a job with a reader in a worker of its own, which ends with the job and takes its memory along. */
async function withReader(job: (read: (...request: Parameters<Read>) => ReturnType<Read>) => Promise<void>) {
  const worker = new Connection<Read>(workerUrl);
  await job((file, options) => worker.call(async (read) => await read(file, options))).finally(() =>
    worker.end(),
  );
}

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

export async function open(requests: Request[]): Promise<void> {
  const t = useMessages.current();
  const { model } = useEngine.getState();
  const forModel = model ? parseOptionsFor({ tags: model.tags, text: model }) : { names: true };
  const opened: (Request & WholeFile & { name: string })[] = [];

  await withReader(async (read) => {
    for (const request of requests) {
      const { name, size } = request.file;
      try {
        if (size > MAX_MEGABYTES * 1e6) throw new RangeError(t.tooLarge(MAX_MEGABYTES));
        const content = await announced(name, read(request.file, { ...forModel, ...request.options }));
        if ('problem' in content) refuse(request, content);
        else if (!/\S/.test(content.text)) reportError(t.empty(name));
        else {
          const document = { ...request, ...content, name };
          checkRoom([...opened, document].reduce((room, { text }) => room - text.length, roomLeft()));
          opened.push(document);
        }
      } catch (error) {
        reportError(error, name);
      }
    }
  });

  const documents = addDocuments(
    opened.map(({ name, text, gold }) => ({ name, text, ...(gold && { gold }) })),
  );
  opened.forEach(({ file, options, replaces, columns }, i) => {
    if (replaces) closeDocument(replaces);
    if (!columns || columns.headings.length < 2 || options.column) return;
    const choices = columnChoices(columns.headings);
    notify(t.readColumn(file.name, columns.headings[columns.index]!), {
      label: t.chooseColumn,
      run: () => ask({ file, options, replaces: documents[i]!.id, about: 'otherColumn', choices }),
    });
  });
  const incomplete = opened.filter(({ skipped }) => Object.keys(skipped).length > 0);
  if (incomplete.length > 0)
    notify(incomplete.map(({ name, skipped }) => t.skipped(name, skipped)).join(' '));
  if (opened[0]?.gold && !usePanel.getState().open) openPanel('score');
}
