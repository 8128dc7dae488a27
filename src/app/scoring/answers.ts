import { useEffect, useState } from 'react';
import type { Span } from '../../crf/spans.ts';
import type { TaggedSentence } from '../../engine/types.ts';
import { messageOf } from '../../errors.ts';
import { splitSentences, type TextSentence } from '../../text/sentences.ts';
import { shifted } from '../../text/ranges.ts';
import { pacer } from '../document/results.ts';
import type { TextDocument } from '../document/store.ts';
import { type PageModelSource, parallelism, tagSentences, tagWithModel } from '../engine/store.ts';

/** A model's own spans in a document, untouched by the dictionary and by corrections. */
export interface Answers {
  /** The text that they are for. */
  text: string;
  spans: Span[];
  types: string[];
}

const JOB_SENTENCES = 100;
const PAUSE_MS = 200;

/** Asks the current model or, given a source, another. */
async function collectAnswers(
  { text, joinLines }: Pick<TextDocument, 'text' | 'joinLines'>,
  source: PageModelSource | undefined,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Answers> {
  const pause = pacer();
  const sentences: TextSentence[] = [];
  for (const sentence of splitSentences(text, { joinLines })) {
    sentences.push(sentence);
    await pause();
  }

  const tagged: TaggedSentence[] = source
    ? await tagWithModel(source, sentences)
    : new Array(sentences.length);
  let next = source ? sentences.length : 0;
  async function work(): Promise<void> {
    while (next < sentences.length) {
      signal.throwIfAborted();
      const from = next;
      next += JOB_SENTENCES;
      (await tagSentences(sentences.slice(from, next))).forEach((result, i) => (tagged[from + i] = result));
      onProgress(from / sentences.length);
    }
  }
  await Promise.all(Array.from({ length: parallelism() }, work));

  const spans: Span[] = [];
  for (const [i, { entities }] of tagged.entries()) {
    for (const { start, end, type } of entities)
      spans.push(shifted({ start, end, type }, sentences[i]!.start));
    await pause();
  }
  return { text, spans, types: [...new Set(spans.map(({ type }) => type))] };
}

export interface AnswersState {
  answers?: Answers;
  progress?: number;
  error?: string;
}

/** `model` is the engine's generation, for the current model, or another model's source. Undefined asks none. */
export function useAnswers(
  { text, joinLines }: TextDocument,
  model: number | PageModelSource | undefined,
): AnswersState {
  const [state, setState] = useState<AnswersState>({});
  useEffect(() => {
    if (model === undefined) return;
    const controller = new AbortController();
    const update = (next: AnswersState) => controller.signal.aborted || setState(next);
    const source = typeof model === 'number' ? undefined : model;
    const timer = setTimeout(() => {
      collectAnswers({ text, joinLines }, source, controller.signal, (progress) => update({ progress })).then(
        (answers) => update({ answers }),
        (error: unknown) => update({ error: messageOf(error) }),
      );
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
      setState({});
    };
  }, [text, joinLines, model]);
  return state;
}
