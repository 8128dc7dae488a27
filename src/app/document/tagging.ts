import { create } from 'zustand';
import { Analysis, type Assignment } from '../../document/editing/analysis.ts';
import { usesOwnNames } from '../../document/options.ts';
import { nextTurn } from '../../workers.ts';
import { parallelism, tagSentences, useEngine } from '../engine/store.ts';
import { reportError } from '../ui/alerts.ts';
import { currentLayer, useTaggingOptions } from './options.ts';
import { activeDocument, type TextDocument, useDocuments } from './store.ts';

/** Jobs are sized to take about this long, so that a keystroke never waits for much. */
const JOB_MS = 120;
const [SMALLEST_JOB, LARGEST_JOB] = [600, 20_000];
/** Results from out of sight are announced this often. */
const REDRAW_MS = 100;
/** How long the work on this thread goes on before the page gets a turn. */
const TURN_MS = 8;

interface TaggingState {
  /** Analyses change in place; this counts the times that they are worth drawing again. */
  version: number;
  /** Once stopped, only the text in view is tagged. After a failure, none is until something changes. */
  halt?: 'stopped' | 'failed';
}

export const useTagging = create<TaggingState>(() => ({ version: 0 }));

const analyses = new Map<string, Analysis>();
let running = 0;
let jobSize = SMALLEST_JOB;
let isComposing = false;
let redrawTimer: ReturnType<typeof setTimeout> | undefined;
/** It brings a large table of characters, which the first highlights do not wait for. */
let ownNames: typeof import('../../document/own-names.ts') | undefined;
let advancing: Promise<void> | undefined;

export function analysisOf(document: TextDocument): Analysis {
  if (!analyses.has(document.id)) {
    const { model } = useEngine.getState();
    const isOn = model !== undefined && usesOwnNames(useTaggingOptions.getState(), model);
    analyses.set(document.id, new Analysis(document, { layer: currentLayer(), usesOwnNames: isOn }));
  }
  return analyses.get(document.id)!;
}

/** The analyses begun so far. */
export const allAnalyses = (): Analysis[] =>
  useDocuments.getState().documents.flatMap(({ id }) => analyses.get(id) ?? []);

export const isAllTagged = (): boolean =>
  useDocuments.getState().documents.every(({ id }) => analyses.get(id)?.isDone);

function redraw(): void {
  clearTimeout(redrawTimer);
  redrawTimer = undefined;
  useTagging.setState(({ version }) => ({ version: version + 1 }));
}

function redrawSoon(): void {
  redrawTimer ??= setTimeout(redraw, REDRAW_MS);
}

function fail(error: unknown): void {
  useTagging.setState({ halt: 'failed' });
  reportError(error);
}

/** Cuts sentences and finds hints for a moment, in the document on show first. */
function advance(): void {
  advancing = undefined;
  if (
    !ownNames &&
    useTagging.getState().halt !== 'failed' &&
    allAnalyses().some(({ waitsForHints }) => waitsForHints)
  )
    import('../../document/own-names.ts').then((loaded) => ((ownNames = loaded), work()), fail);
  const deadline = performance.now() + TURN_MS;
  let hasAdvanced = false;
  for (const analysis of [analysisOf(activeDocument()!), ...allAnalyses()])
    while (performance.now() < deadline && analysis.advance(ownNames?.findHints)) hasAdvanced = true;
  if (!hasAdvanced && performance.now() < deadline) return;
  work();
  if (isAllTagged()) redraw();
  else redrawSoon();
}

/** Starts jobs until every worker has one: the text in view, then the rest of it, then other documents. */
function work(): void {
  const active = activeDocument();
  if (!active || isComposing) return;
  advancing ??= nextTurn().then(advance);
  const { halt } = useTagging.getState();
  if (halt === 'failed' || !useEngine.getState().model) return;
  const fill = (analysis: Analysis, where: 'inView' | 'anywhere'): void => {
    for (let job; running < parallelism() && (job = analysis.assign(jobSize, where));)
      void run(analysis, job, where === 'inView');
  };
  fill(analysisOf(active), 'inView');
  if (halt) return;
  for (const document of [active, ...useDocuments.getState().documents]) {
    if (running >= parallelism()) return;
    fill(analysisOf(document), 'anywhere');
  }
}

async function run(analysis: Analysis, job: Assignment, inView: boolean): Promise<void> {
  const began = performance.now();
  const sentences = [...job.values()];
  running++;
  try {
    analysis.finish(job, await tagSentences(sentences, useTaggingOptions.getState()));
    const size = sentences.reduce((sum, { text }) => sum + text.length, 0);
    const fitting = Math.min((size * JOB_MS) / (performance.now() - began), 2 * jobSize, LARGEST_JOB);
    if (size >= jobSize) jobSize = Math.max(SMALLEST_JOB, fitting);
  } catch (error) {
    analysis.finish(job);
    if (analyses.get(analysis.document.id) === analysis) fail(error);
  }
  running--;
  work();
  if (running === 0 || inView) redraw();
  else redrawSoon();
}

/** Tags from `offset` on before anything else. */
export function attendTo(analysis: Analysis, offset: number): void {
  if (analysis.attention === offset) return;
  analysis.attention = offset;
  work();
}

/** The letters that an input method shows on the way to a word are not worth tagging. */
export function setComposing(composing: boolean): void {
  isComposing = composing;
  work();
}

export const stopTagging = (): void => useTagging.setState({ halt: 'stopped' });

export function resumeTagging(): void {
  useTagging.setState({ halt: undefined });
  work();
}

function startAfresh(): void {
  const old = allAnalyses();
  analyses.clear();
  const active = activeDocument();
  if (active) analysisOf(active).attention = old.find(({ document }) => document === active)?.attention ?? 0;
  jobSize = SMALLEST_JOB;
  resumeTagging();
  redraw();
}

/** Keeps the analyses in step with the documents. It must be the first to hear of a change to them. */
export function startTagging(): void {
  useEngine.subscribe(({ generation }, before) => generation !== before.generation && startAfresh());
  useTaggingOptions.subscribe(startAfresh);
  useDocuments.subscribe(({ documents, activeId, step }, before) => {
    if (documents === before.documents && activeId === before.activeId) return;
    const open = new Map(documents.map((document) => [document.id, document]));
    for (const [id, analysis] of analyses) {
      const document = open.get(id);
      if (document === analysis.document) continue;
      if (document && step !== before.step) analysis.update(document, step!.transaction.changes);
      else analyses.delete(id);
    }
    const isAdded = documents.at(-1)?.id !== before.documents.at(-1)?.id;
    if (isAdded || useTagging.getState().halt === 'failed') resumeTagging();
    else work();
    redraw();
  });
}
