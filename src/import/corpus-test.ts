import { problemOf } from '../errors.ts';

import { importProblems } from './problems.ts';
import { f1Of, readSentences } from './rank.ts';
import type { Outcome } from './session.ts';
import type { SettingName, Settings } from './settings.ts';
import type { LabelledText } from './trials.ts';

const SENTENCES = 20;
const SAMPLE_CHARACTERS = 200_000;
/** A model scores far above the first on text that it was trained on, and with its ids mixed up, far below the second. */
const [CONVINCING_F1, LEAST_F1] = [0.8, 0.3];

/**
 * Tables that were counted from a corpus may be in any of several orders. This finds the one in which the model tags that
 * corpus right, and refuses the import if there is none. A corpus without labels leaves the guess as it is.
 */
export async function testOnCorpus(
  build: (tested: Settings) => Outcome,
  corpus: { name: string; text: string },
): Promise<Outcome> {
  const untested = build({});
  const sentences = await sentencesOf(corpus, untested);
  if (sentences.length === 0) return untested;

  let best = { outcome: untested, f1: 0 };
  for (const candidate of candidates(build)) {
    const outcome = build(candidate);
    const f1 = outcome.model ? await f1Of(outcome.model, sentences) : 0;
    if (f1 > best.f1) best = { outcome, f1 };
    if (f1 >= CONVINCING_F1) break;
  }
  if (best.f1 >= LEAST_F1) return best.outcome;
  const problem = importProblems.error('foreignCorpus', { name: corpus.name, f1: Math.round(100 * best.f1) });
  return { report: { ...untested.report, problem: problemOf(problem) } };
}

/** Every order of the tokens with every order of the tags; the unusual first ids come last. */
function* candidates(build: (tested: Settings) => Outcome): Generator<Settings> {
  const choices = (setting: SettingName, tested: Settings): Settings[] => {
    const finding = build(tested).report.findings.find((found) => found.setting === setting);
    const isGuess = finding && (setting === 'firstId' ? finding.source === 'assumed' : finding.corpus);
    return isGuess ? finding.options.map((value) => ({ [setting]: value })) : [{}];
  };
  const tags = choices('tags', {});
  const tokens = choices('vocabulary', {}).map((table) =>
    choices('firstId', table).map((first) => ({ ...table, ...first })),
  );
  for (const order of [...tokens.map(([usual]) => usual), ...tokens.flatMap((all) => all.slice(1))])
    yield* tags.map((names) => ({ ...order, ...names }));
}

async function sentencesOf(
  { name, text }: { name: string; text: string },
  { model }: Outcome,
): Promise<LabelledText[]> {
  const sample =
    text.length > SAMPLE_CHARACTERS ? text.slice(0, text.lastIndexOf('\n', SAMPLE_CHARACTERS)) : text;
  try {
    const sentences = await readSentences(
      [{ name: name.replace(/\.gz$/, ''), bytes: new TextEncoder().encode(sample) }],
      model!,
      {},
    );
    return sentences.filter(({ spans }) => spans.length > 0).slice(0, SENTENCES);
  } catch {
    return []; // it has no labels
  }
}
