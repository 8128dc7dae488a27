import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findConflict } from '../../src/crf/conflict.ts';
import { applyBias, pinCell } from '../../src/crf/bias.ts';
import { pathScore } from '../../src/crf/score.ts';
import { bestPathThrough } from '../../src/crf/through.ts';
import { viterbi } from '../../src/crf/viterbi.ts';

// Whole scores keep sums exact, and make ties common.
const score = fc.integer({ min: -5, max: 5 });
const step = fc.oneof({ arbitrary: score, weight: 3 }, fc.constant(-Infinity));
const list = (item, length) => fc.array(item, { minLength: length, maxLength: length });

const cases = fc
  .tuple(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 4 }))
  .chain(([positions, tags]) =>
    fc.record({
      emissions: list(list(score, tags), positions),
      crf: fc.record({
        transitions: list(list(step, tags), tags),
        start: list(step, tags),
        end: list(step, tags),
      }),
      pins: fc
        .array(fc.tuple(fc.nat(positions - 1), fc.nat(tags - 1)), { maxLength: 3 })
        .map((pins) => new Map(pins)),
    }),
  );

/** Every path that is possible and passes through the pins. */
const allowedPaths = (emissions, crf, pins) =>
  emissions
    .reduce((prefixes, row) => prefixes.flatMap((prefix) => row.map((_, tag) => [...prefix, tag])), [[]])
    .filter((path) => [...pins].every(([position, tag]) => path[position] === tag))
    .filter((path) => pathScore(emissions, crf, path) > -Infinity);

it('finds the best path through each cell, among those that keep the pins', () => {
  fc.assert(
    fc.property(cases, ({ emissions, crf, pins }) => {
      const bias = new Float32Array(emissions.length * crf.start.length);
      for (const [position, tag] of pins) pinCell(bias, crf.start.length, position, tag);
      const through = bestPathThrough(emissions, crf, viterbi(applyBias(emissions, bias), crf));
      const paths = allowedPaths(emissions, crf, pins);
      for (const position of emissions.keys()) {
        for (const tag of crf.start.keys()) {
          const rivals = paths.filter((path) => path[position] === tag);
          const found = through(position, tag);
          expect(found?.score ?? -Infinity).toBe(
            Math.max(...rivals.map((path) => pathScore(emissions, crf, path))),
          );
          if (!found) continue;
          expect(rivals.map(String)).toContain(String(found.path));
          expect(pathScore(emissions, crf, found.path)).toBe(found.score);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('reports a conflict exactly when no path keeps the pins', () => {
  fc.assert(
    fc.property(cases, ({ emissions, crf, pins }) => {
      expect(findConflict(pins, emissions.length, crf) === undefined).toBe(
        allowedPaths(emissions, crf, pins).length > 0,
      );
    }),
    { seed: 2, numRuns: 500 },
  );
});

it('names the two neighbouring pins that nothing joins', () => {
  const transitions = [
    [0, -Infinity],
    [0, 0],
  ];
  const crf = { transitions, start: [0, 0], end: [0, -Infinity] };
  const conflict = (...pins) => findConflict(new Map(pins), 5, crf);
  expect(conflict([0, 1], [1, 0], [3, 1])).toEqual({ from: 1, to: 3 });
  expect(conflict([4, 1])).toEqual({ from: 4, to: 5 });
});
