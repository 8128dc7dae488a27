import type { Engine } from '../engine/engine.ts';
import type { ScoredPath } from '../engine/types.ts';
import { codePointLength } from '../text/offsets.ts';
import { shifted, within } from '../text/ranges.ts';
import { splitSentences } from '../text/sentences.ts';
import type { TaggingOptions } from './options.ts';
import { sentenceOf } from './pieces.ts';
import type { TaggedPassage } from './records.ts';

/** A choice of one path for each sentence so far, linked backwards so that extending it copies nothing. */
interface Choice {
  score: number;
  last?: ScoredPath;
  before?: Choice;
}

/**
 * The best paths through a whole passage, exactly, under what it was tagged with. Its sentences are independent, so scores add,
 * probabilities multiply, and the best few of the whole use only the best few of each.
 */
export async function bestPathsOf(
  engine: Pick<Engine, 'explain'>,
  passage: Pick<TaggedPassage, 'text' | 'corrections' | 'checked' | 'hints'>,
  nbest: number,
  options: TaggingOptions,
): Promise<ScoredPath[]> {
  let best: Choice[] = [{ score: 0 }];
  for (const { text, start } of splitSentences(passage.text, options, passage.corrections)) {
    const whole = { text, start, end: start + codePointLength(text), continues: false };
    const known = {
      ...sentenceOf(whole, undefined, undefined, passage),
      hints: within(passage.hints ?? [], whole),
    };
    const { paths, tokens } = await engine.explain(text, { ...options, ...known, nbest });
    if (paths.length === 0) continue;
    const choices = paths.map((path) => ({
      ...path,
      tags: path.tags.filter((_, position) => !tokens[position]!.added),
      entities: path.entities.map((entity) => shifted(entity, start)),
    }));
    best = best
      .flatMap((before, rank) =>
        // The pair of ranks i and j trails (i + 1)(j + 1) − 1 others.
        choices
          .slice(0, nbest / (rank + 1))
          .map((last) => ({ score: before.score + last.score, last, before })),
      )
      .sort((a, b) => b.score - a.score)
      .slice(0, nbest);
  }
  return best.map((choice) => {
    const parts: ScoredPath[] = [];
    for (let link = choice; link.last; link = link.before!) parts.push(link.last);
    parts.reverse();
    return {
      score: choice.score,
      probability: parts.reduce((product, { probability }) => product * probability, 1),
      tags: parts.flatMap(({ tags }) => tags),
      entities: parts.flatMap(({ entities }) => entities),
    };
  });
}
