import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backward, forward, logPartition, marginals } from '../../src/crf/forward.ts';
import { logSumExp } from '../../src/crf/crf.ts';
import { bestPaths } from '../../src/crf/nbest.ts';
import { pathScore } from '../../src/crf/score.ts';
import { viterbi } from '../../src/crf/viterbi.ts';
import { enumerate, problems, totalWeight } from '../support/paths.ts';

const anyProblem = fc.integer({ min: 1, max: 4 }).chain((tags) => problems(tags, 4));

function againstEveryPath(name: string, check: (problem, all: ReturnType<typeof enumerate>) => void) {
  test(name, () => {
    const property = fc.property(anyProblem, (problem) =>
      check(problem, enumerate(problem.emissions, problem.crf)),
    );
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
}

againstEveryPath('a path scores its start, steps, emissions and end', ({ emissions, crf }, all) => {
  for (const { path, score } of all) expect(pathScore(emissions, crf, path)).toBeCloseTo(score, 9);
});

againstEveryPath('α and β give log Z at every position', ({ emissions, crf }, all) => {
  const logZ = Math.log(totalWeight(all));
  expect(logPartition(emissions, crf)).toBeCloseTo(logZ, 9);
  const beta = backward(emissions, crf);
  forward(emissions, crf).forEach((row, t) =>
    expect(logSumExp(row.map((a, tag) => a + beta[t][tag]))).toBeCloseTo(logZ, 9),
  );
});

againstEveryPath('Viterbi finds the best path', ({ emissions, crf }, all) => {
  const { path, score } = viterbi(emissions, crf);
  expect(score).toBeCloseTo(Math.max(...all.map((each) => each.score)), 9);
  expect(pathScore(emissions, crf, path)).toBeCloseTo(score, 9);
});

againstEveryPath('a marginal is the share of the paths through its cell', ({ emissions, crf }, all) => {
  marginals(emissions, crf).forEach((row, t) =>
    row.forEach((p, tag) =>
      expect(p).toBeCloseTo(totalWeight(all.filter(({ path }) => path[t] === tag)) / totalWeight(all), 9),
    ),
  );
});

againstEveryPath('n-best lists the top possible paths, each once', ({ emissions, crf }, all) => {
  const expected = all
    .filter(({ score }) => score > -Infinity)
    .sort((a, b) => b.score - a.score)
    .slice(0, 10);
  const found = bestPaths(viterbi(emissions, crf), crf, 10);
  expect(new Set(found.map(({ path }) => String(path))).size).toBe(expected.length);
  found.forEach(({ path, score }, rank) => {
    expect(score).toBeCloseTo(expected[rank].score, 9);
    expect(pathScore(emissions, crf, path)).toBeCloseTo(score, 9);
  });
});
