import type { TaggingOptions } from '../../document/options.ts';
import { type Findings, type SentenceTagger, tagPassages } from '../../document/pipeline.ts';
import type { TaggedSentence, TypeProbability } from '../../engine/types.ts';
import { toUtf16 } from '../../text/offsets.ts';
import { shifted, touching } from '../../text/ranges.ts';
import { splitSentences } from '../../text/sentences.ts';
import type { Section } from '../section.ts';
import { FAINTEST, type Finding, isFaint, isLikely, thresholdOf } from './finding.ts';

export interface Control {
  signal?: AbortSignal;
  /** Counts characters. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** What the model finds when it reads a text line by line, and when it reads on over wrapped lines. */
export interface ModelFindings {
  byLine: Finding[];
  joined: Finding[];
}

type Text = Pick<Section, 'text' | 'corrections'>;

/** A line that stops in a word, and a line that goes on. */
const POSSIBLE_WRAP = /[\p{L}\d·]\s?\r?\n\s?[\p{L}\d·]/u;
const PASSAGES_A_BATCH = 1000;

/** Lines may be wrapped or not, and no one can be asked: so sentences that may be wrapped are read both ways. */
export async function findWithModel(
  tagger: SentenceTagger,
  texts: readonly Text[],
  { dictionary }: TaggingOptions,
  { signal, onProgress }: Control,
): Promise<ModelFindings[]> {
  const results = texts.map((): ModelFindings => ({ byLine: [], joined: [] }));
  const whole = texts.map(({ text, corrections }, owner) => ({ text, corrections, owner, index: 0 }));
  const wrapped = texts.flatMap(({ text }, owner) =>
    [...splitSentences(text, { joinLines: true })]
      .filter((sentence) => POSSIBLE_WRAP.test(sentence.text))
      .map(({ text, index }) => ({ text, corrections: undefined, owner, index })),
  );
  const total = [...whole, ...wrapped].reduce((sum, { text }) => sum + text.length, 0);
  let done = 0;
  const control = {
    signal,
    onProgress: (characters: number) => onProgress?.({ done: (done += characters), total }),
  };

  for (const [reading, pieces] of [
    ['byLine', whole],
    ['joined', wrapped],
  ] as const) {
    const options = { dictionary, joinLines: reading === 'joined', probabilityFloor: FAINTEST };
    for await (const batch of tagPassages(offPathOnly(tagger), batchesOf(pieces), options, control)) {
      for (const passage of batch) {
        const findings = results[passage.owner]![reading];
        for (const finding of findingsOf(passage)) findings.push(shifted(finding, passage.index));
      }
    }
  }
  return results;
}

/** A text's probabilities are held until all of it is tagged, so those that cannot matter go at once. */
function offPathOnly(tagger: SentenceTagger): SentenceTagger {
  const thinned = (result: TaggedSentence): TaggedSentence => ({
    ...result,
    probabilities: result.probabilities?.filter(
      (character) =>
        !isFaint(character) &&
        !touching(result.entities, character).some(({ type }) => type === character.type),
    ),
  });
  return {
    info: tagger.info,
    parallelism: tagger.parallelism,
    tagSentences: async (...job) => (await tagger.tagSentences(...job)).map(thinned),
  };
}

function* batchesOf<Piece extends Text>(pieces: readonly Piece[]) {
  for (let first = 0; first < pieces.length; first += PASSAGES_A_BATCH) {
    yield pieces.slice(first, first + PASSAGES_A_BATCH).map((piece) => ({
      ...piece,
      corrections: piece.corrections?.slice(),
      lineEnd: '',
      origin: { file: '', line: 1 },
      standalone: true,
    }));
  }
}

/** The best path's names, and the runs of characters off that path that may lie in one. */
function findingsOf({ text, entities, probabilities = [] }: Text & Findings): Finding[] {
  const names = toUtf16(text, entities).map(({ start, end, type, confidence, source }): Finding => ({
    start,
    end,
    type,
    probability: Math.max(confidence, thresholdOf({ type })),
    source: source === 'model' ? 'model' : 'user',
  }));
  return [...names, ...runsOf(text, toUtf16(text, probabilities)).map(guessOf)].flatMap((finding) =>
    finding.source === 'model'
      ? cutAtGaps(text, finding)
          .filter(({ start, end }) => /\p{L}/u.test(text.slice(start, end)))
          .map((part) => trimmedToWords(text, part))
      : finding,
  );
}

/** The model does not see blanks. Wide ones part two words, though a signature spaces out the characters of one. */
function cutAtGaps(text: string, finding: Finding): Finding[] {
  const gap = /(?<=\S\S)(?:\t|[ \u3000]{2})[\t \u3000]*(?=\S\S)/.exec(text.slice(finding.start, finding.end));
  if (!gap) return [finding];
  const end = finding.start + gap.index;
  return [{ ...finding, end }, ...cutAtGaps(text, { ...finding, start: end + gap[0].length })];
}

/** Neighbours of one type, which are all likely or all not. */
function runsOf(text: string, characters: readonly TypeProbability[]): TypeProbability[][] {
  const runs: TypeProbability[][] = [];
  const open = new Map<string, TypeProbability[]>();
  for (const character of characters) {
    if (/^[^\p{L}\p{N}·•・.×*_-]$/u.test(text.slice(character.start, character.end))) continue;
    const run = open.get(character.type);
    const last = run?.at(-1);
    const isNext = last && character.start - last.end <= 4 && !text.slice(last.end, character.start).trim();
    if (isNext && isLikely(last) === isLikely(character)) run!.push(character);
    else open.set(character.type, runs[runs.push([character]) - 1]!);
  }
  return runs;
}

/** A likely run goes whole. Of an unlikely one, the part around its peak is the near miss. */
function guessOf(run: TypeProbability[]): Finding {
  const peak = run.reduce((most, { probability }) => Math.max(most, probability), 0);
  const core = isLikely(run[0]!) ? run : run.filter(({ probability }) => probability >= peak / 3);
  const probability = core.reduce((least, { probability }) => Math.min(least, probability), 1);
  return { start: core[0]!.start, end: core.at(-1)!.end, type: core[0]!.type, probability, source: 'model' };
}

const LATIN = /[A-Za-zÀ-ɏ]/;
const MAX_WORD_LENGTH = 30;

/** Half a Latin word gives the rest away, and a dot at either end is no part of a name. */
function trimmedToWords(text: string, finding: Finding): Finding {
  let { start, end } = finding;
  const isInWord = (at: number): boolean => LATIN.test(text[at - 1] ?? '') && LATIN.test(text[at] ?? '');
  while (end - start > 1 && /[\s·•・._-]/.test(text[start]!)) start++;
  while (end - start > 1 && /[\s·•・._-]/.test(text[end - 1]!)) end--;
  while (finding.start - start < MAX_WORD_LENGTH && isInWord(start)) start--;
  while (end - finding.end < MAX_WORD_LENGTH && isInWord(end)) end++;
  return { ...finding, start, end };
}
