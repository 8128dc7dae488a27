import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { spanProbability } from '../../src/crf/confidence.ts';
import { forward, marginals } from '../../src/crf/forward.ts';
import { applyBias, constrain } from '../../src/crf/bias.ts';
import { isLegalStep, mayEnd, mayStart, parseScheme } from '../../src/crf/scheme.ts';
import { pathOf, spansOf } from '../../src/crf/spans.ts';
import { enumerate, problems, totalWeight } from '../support/paths.ts';

function read(sequence: string) {
  const tags = [...new Set(sequence.split(' '))];
  const path = sequence.split(' ').map((tag) => tags.indexOf(tag));
  return spansOf(path, parseScheme(tags))
    .map(({ start, end, type }) => `${type} ${start}-${end}`)
    .join(', ');
}

test.each([
  ['O O B-LOC I-LOC', 'LOC 2-4'],
  ['B-LOC I-LOC B-LOC I-LOC', 'LOC 0-2, LOC 2-4'],
  ['I-LOC I-LOC O B-PER I-ORG', 'LOC 0-2, PER 3-4, ORG 4-5'],
  ['S-LOC B-PER I-PER E-PER E-PER', 'LOC 0-1, PER 1-4, PER 4-5'],
  ['B_nr M_nr E_nr o S_ns', 'nr 0-3, ns 4-5'],
  ['B M E S', 'WORD 0-3, WORD 3-4'],
  ['U-PER B-ORG L-ORG', 'PER 0-1, ORG 1-3'],
  ['DISEASE-B DISEASE-I O', 'DISEASE 0-2'],
  ['B-b E-b S-m S-e S-o', 'b 0-2, m 2-3, e 3-4, o 4-5'],
  ['症状 症状 O 人群', '症状 0-2, 人群 3-4'],
  ['<PAD> PAD <START> [SEP] B-PER', 'PER 4-5'],
])('%s reads as %s', (sequence, spans) => expect(read(sequence)).toBe(spans));

describe.each([
  ['BIO', ['O', 'B-X', 'I-X', 'B-Y', 'I-Y']],
  ['BIE', ['O', 'B-X', 'I-X', 'E-X']],
  ['BIOES', ['O', 'B-X', 'I-X', 'E-X', 'S-X']],
  ['BMES', ['B-X', 'M-X', 'E-X', 'S-X']],
  ['unprefixed', ['O', 'X', 'Y']],
])('under %s', (_, tags) => {
  const scheme = parseScheme(tags);
  const forAll = (check) => fc.assert(fc.property(problems(tags.length, 4), check), { seed: 2, numRuns: 25 });
  const holds = (path, span) => spansOf(path, scheme).some((s) => JSON.stringify(s) === JSON.stringify(span));

  test("a span's confidence is the probability of all the paths that hold it", () => {
    forAll(({ emissions, crf }) => {
      const all = enumerate(emissions, crf);
      const floored = forward(emissions, crf).flatMap((row, t) => row.map((a) => Math.max(a + 7 * t, -1e30)));
      const posterior = { forward: floored, marginals: marginals(emissions, crf).flat() };
      for (let start = 0; start < emissions.length; start++) {
        for (let end = start + 1; end <= emissions.length; end++) {
          const span = { start, end, type: 'X' };
          const exact = totalWeight(all.filter(({ path }) => holds(path, span))) / totalWeight(all);
          expect(spanProbability(span, posterior, crf.transitions, scheme)).toBeCloseTo(exact, 9);
        }
      }
    });
  });

  const zeros = tags.map(() => 0);
  const flat = { transitions: tags.map(() => zeros), start: zeros, end: zeros };

  test('the legal paths are those that their own spans spell', () => {
    for (const { path } of enumerate([zeros, zeros, zeros], flat)) {
      const legal =
        mayStart(scheme, path[0]) &&
        isLegalStep(scheme, path[0], path[1]) &&
        isLegalStep(scheme, path[1], path[2]) &&
        mayEnd(scheme, path[2]);
      expect(legal, String(path)).toBe(String(pathOf(spansOf(path, scheme), 3, scheme)) === String(path));
    }
  });

  test('every path that a constraint allows holds its span', () => {
    const span = { start: 1, end: 3, type: 'X' };
    const bias = new Float32Array(4 * tags.length);
    constrain(bias, [span], scheme);
    const allowed = enumerate(applyBias([zeros, zeros, zeros, zeros], bias), flat).filter(
      ({ score }) => score === 0,
    );
    expect(allowed.length).toBeGreaterThan(0);
    expect(allowed.filter(({ path }) => !holds(path, span))).toEqual([]);
  });
});
