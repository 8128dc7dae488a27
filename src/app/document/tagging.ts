import { create } from 'zustand';
import { useDictionary } from '../dictionary/store.ts';
import { parallelism, tagSentences, useEngine } from '../engine/store.ts';
import { reportError } from '../ui/alerts.ts';
import { Analysis, type Job } from './analysis.ts';
import { sharedEnds } from './edit.ts';
import { activeDocument, type TextDocument, useDocuments } from './store.ts';

/** Jobs are sized to take about this long, so that a keystroke never waits for much. */
const JOB_MS = 120;
const [SMALLEST_JOB, LARGEST_JOB] = [600, 20_000];
/** After a change the view waits this long for its results, so that highlights do not blink. */
const REDRAW_MS = 100;
const SLIGHT_CHANGE = 12;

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
let redrawTimer: ReturnType<typeof setTimeout> | undefined;
let splitTimer: ReturnType<typeof setTimeout> | undefined;

export function analysisOf(document: TextDocument): Analysis {
  if (!analyses.has(document.id)) analyses.set(document.id, new Analysis(document));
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

function splitSoon(analysis: Analysis): void {
  if (analysis.isSplit) return;
  splitTimer ??= setTimeout(() => {
    splitTimer = undefined;
    analysis.splitMore();
    redrawSoon();
    work();
  });
}

/** Starts jobs until every worker has one: the text in view, then the rest of it, then other documents. */
function work(): void {
  const active = activeDocument();
  if (!active) return;
  const shown = analysisOf(active);
  splitSoon(shown);
  const { halt } = useTagging.getState();
  if (halt === 'failed' || !useEngine.getState().model) return;
  const fill = (analysis: Analysis, where: 'inView' | 'anywhere'): void => {
    for (let job; running < parallelism() && (job = analysis.nextJob(jobSize, where));) {
      void run(analysis, job, where === 'inView');
    }
  };
  fill(shown, 'inView');
  if (halt) return;
  for (const document of [active, ...useDocuments.getState().documents]) {
    if (running >= parallelism()) return;
    const analysis = analysisOf(document);
    if (analysis.isDone) continue;
    fill(analysis, 'anywhere');
    if (!analysis.isSplit) return splitSoon(analysis);
  }
}

async function run(analysis: Analysis, job: Job, inView: boolean): Promise<void> {
  const began = performance.now();
  running++;
  try {
    analysis.finish(job, await tagSentences(job.sentences, { dictionary: useDictionary.getState().entries }));
    const size = job.sentences.reduce((sum, { text }) => sum + text.length, 0);
    const fitting = Math.min((size * JOB_MS) / (performance.now() - began), 2 * jobSize, LARGEST_JOB);
    if (size >= jobSize) jobSize = Math.max(SMALLEST_JOB, fitting);
  } catch (error) {
    if (job.revision === analysis.revision) {
      analysis.abandonJobs();
      useTagging.setState({ halt: 'failed' });
      reportError(error);
    }
  }
  running--;
  work();
  if (running === 0 || (inView && job.revision === analysis.revision)) redraw();
  else redrawSoon();
}

/** Tags from `offset` on before anything else. */
export function attendTo(analysis: Analysis, offset: number): void {
  analysis.attention = offset;
  work();
}

export const stopTagging = (): void => useTagging.setState({ halt: 'stopped' });

export function resumeTagging(): void {
  useTagging.setState({ halt: undefined });
  work();
}

function startAfresh(): void {
  for (const analysis of analyses.values()) analysis.forgetResults();
  jobSize = SMALLEST_JOB;
  resumeTagging();
  redraw();
}

useEngine.subscribe((state, before) => {
  if (state.generation !== before.generation) startAfresh();
});

useDictionary.subscribe(startAfresh);

useDocuments.subscribe(({ documents }, before) => {
  const open = new Map(documents.map((document) => [document.id, document]));
  for (const [id, analysis] of analyses) {
    const document = open.get(id);
    if (!document) analyses.delete(id);
    else if (document !== analysis.document) analysis.update(document);
  }
  const added = documents.length > 0 && documents.at(-1)!.id !== before.documents.at(-1)?.id;
  if (added || useTagging.getState().halt === 'failed') resumeTagging();
  else work();
  if (running > 0 && isSlightChange(activeDocument(before), activeDocument())) redrawSoon();
  else redraw();
});

/** A correction or a few keystrokes, after which the view can wait for the new results. */
function isSlightChange(old: TextDocument | undefined, fresh: TextDocument | undefined): boolean {
  if (!old || old.id !== fresh?.id) return false;
  if (old.text === fresh.text) return true;
  const { head, tail } = sharedEnds(old.text, fresh.text);
  return head + tail > 0 && Math.max(old.text.length, fresh.text.length) - head - tail <= SLIGHT_CHANGE;
}
