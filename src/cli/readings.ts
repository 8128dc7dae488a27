import type { Reading } from '../formats/write/writer.ts';
import type { Engine } from '../engine/engine.ts';
import type { TaggingOptions as TagTextsOptions } from '../document/options.ts';
import { splitSentences } from '../text/sentences.ts';

/** A choice of one path for each sentence so far, linked backwards so that extending it copies nothing. */
interface Choice {
  score: number;
  last?: Reading;
  before?: Choice;
}

/**
 * The best readings of a whole passage, exactly. Its sentences are independent, so scores add,
 * probabilities multiply, and the best few of the whole use only the best few of each.
 */
export async function bestReadings(
  engine: Pick<Engine, 'explain'>,
  passage: string,
  nbest: number,
  { split = true, joinLines }: TagTextsOptions,
): Promise<Reading[]> {
  let best: Choice[] = [{ score: 0 }];
  for (const { text, start } of split
    ? splitSentences(passage, { joinLines })
    : [{ text: passage, start: 0 }]) {
    const { paths, tokens } = await engine.explain(text, { nbest });
    if (paths.length === 0) continue;
    const readings = paths.map((path) => ({
      ...path,
      tags: path.tags.filter((_, position) => !tokens[position]!.added),
      entities: path.entities.map((entity) => ({
        ...entity,
        start: entity.start + start,
        end: entity.end + start,
      })),
    }));
    best = best
      .flatMap((before, rank) =>
        // The pair of ranks i and j trails (i + 1)(j + 1) − 1 others.
        readings
          .slice(0, nbest / (rank + 1))
          .map((last) => ({ score: before.score + last.score, last, before })),
      )
      .sort((a, b) => b.score - a.score)
      .slice(0, nbest);
  }
  return best.map((choice) => {
    const parts: Reading[] = [];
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
