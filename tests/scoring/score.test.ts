import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findMistakes, pairMistakes } from '../../src/scoring/mistakes.ts';
import { Scorer } from '../../src/scoring/score.ts';
import { mapTypes, parseTypeMap, typeMapFor } from '../../src/scoring/type-map.ts';
import seqeval from '../fixtures/scoring/seqeval.json';
import { readGold } from '../support/files.ts';

const span = (start, end, type) => ({ start, end, type });

function score(gold, predicted) {
  const scorer = new Scorer();
  scorer.add(gold, predicted);
  return scorer.scores();
}

it.each(Object.entries(seqeval.cases))(
  'scores %s columns as seqeval does',
  async (_, { gold, predicted, report }) => {
    const read = (sentences) =>
      readGold(sentences.map((tags) => tags.replace(/\S+ ?/g, '字 $&\n')).join('\n'), 'a.conll');
    const scorer = new Scorer();
    const answers = await read(predicted);
    (await read(gold)).forEach(({ spans }, i) => scorer.add(spans, answers[i].spans));
    const scores = scorer.scores();

    expect(Object.keys(scores.types)).toEqual(Object.keys(report).filter((row) => !row.endsWith(' avg')));
    for (const [row, ours] of Object.entries({ ...scores.types, 'micro avg': scores })) {
      expect(ours).toMatchObject({
        precision: expect.closeTo(report[row].precision, 12),
        recall: expect.closeTo(report[row].recall, 12),
        f1: expect.closeTo(report[row]['f1-score'], 12),
        gold: report[row].support,
      });
    }
  },
);

it('scores boundaries apart from types', () => {
  const scores = score([span(0, 1, 'n'), span(1, 3, 'v')], [span(0, 1, 'n'), span(1, 3, 'n')]);
  expect([scores.f1, scores.boundaries.f1]).toEqual([0.5, 1]);
});

it('scores only boundaries when one side has no types', () => {
  const [typed, untyped] = [[span(0, 1, 'n')], [span(0, 1, 'WORD')]];
  for (const scores of [score(typed, untyped), score(untyped, typed)]) {
    expect([scores.f1, scores.types]).toEqual([1, {}]);
  }
});

describe('a type map', () => {
  it.each(['{"PER": ["nr", "name"]}', '{"nr": "PER", "name": "PER"}'])(
    '%s renames types and drops the rest',
    (json) => {
      const spans = [span(0, 1, 'nr'), span(1, 2, 'book'), span(2, 3, 'PER')];
      expect(mapTypes(spans, parseTypeMap(json, 'map.json'))).toEqual([span(0, 1, 'PER'), span(2, 3, 'PER')]);
    },
  );

  it.each([
    ['["PER"]', /map.json: expected JSON/],
    ['PER: nr', /map.json: expected JSON/],
    ['{"PER": ["nr"], "LOC": ["nr"]}', /"nr" is listed under both PER and LOC/],
  ])('%s is refused', (json, message) => expect(() => parseTypeMap(json, 'map.json')).toThrow(message));
});

describe('mistakes', () => {
  const gold = [span(0, 2, 'PER'), span(2, 4, 'LOC'), span(6, 10, 'ORG'), span(11, 13, 'LOC')];
  const predicted = [
    span(2, 4, 'LOC'),
    span(4, 5, 'PER'),
    span(6, 8, 'LOC'),
    span(8, 10, 'ORG'),
    span(11, 13, 'ORG'),
  ];

  it('are told apart by kind, one for each stretch', () => {
    expect(findMistakes(gold, predicted).map(({ kind, start, end }) => [kind, start, end])).toEqual([
      ['missed', 0, 2],
      ['spurious', 4, 5],
      ['boundary', 6, 10],
      ['type', 11, 13],
    ]);
  });

  it('of two models share a row where both err', () => {
    const rows = pairMistakes(findMistakes(gold, predicted), findMistakes(gold, [gold[0], gold[3]]));
    expect(rows.map(([first, second]) => [first?.kind, second?.kind])).toEqual([
      ['missed', undefined],
      [undefined, 'missed'],
      ['spurious', undefined],
      ['boundary', 'missed'],
      ['type', undefined],
    ]);
  });

  it('account for every span that the scores count as wrong', () => {
    const spans = fc.uniqueArray(
      fc
        .tuple(fc.nat(12), fc.nat(2), fc.constantFrom('A', 'B'))
        .map(([start, extra, type]) => span(start, start + extra + 1, type)),
      { selector: JSON.stringify },
    );
    fc.assert(
      fc.property(spans, spans, (gold, predicted) => {
        const { correct } = score(gold, predicted);
        const mistakes = findMistakes(gold, predicted);
        expect(mistakes.flatMap((mistake) => mistake.gold)).toHaveLength(gold.length - correct);
        expect(mistakes.flatMap((mistake) => mistake.predicted)).toHaveLength(predicted.length - correct);
      }),
      { seed: 1 },
    );
  });
});

describe('the usual map of types', () => {
  const entities = ['PER', 'LOC', 'ORG'];
  const scoredAs = (labels, model) => Object.fromEntries(typeMapFor(labels, model) ?? []);

  it('joins spellings, and drops parts of speech that are not names', () => {
    expect(scoredAs(['nrf', 'nsf', 'ntcb', 'nz', 'v', 'w'], entities)).toEqual({
      PER: 'PER',
      LOC: 'LOC',
      ORG: 'ORG',
      nrf: 'PER',
      nsf: 'LOC',
      ntcb: 'ORG',
    });
    expect(scoredAs(['PER'], ['nr', 'n', 'v'])).toEqual({ PER: 'PER', nr: 'PER' });
  });

  it('keeps types that the model lacks, so that they count as missed', () => {
    expect(scoredAs(['人名', 'game'], entities)).toMatchObject({ 人名: 'PER', game: 'game' });
  });

  it('is none where nothing would change', () => {
    expect([
      typeMapFor(['PER', 'game'], entities),
      typeMapFor(['WORD'], ['n', 'v']),
      typeMapFor(['n', 'p'], ['n', 'v']),
    ]).toEqual([undefined, undefined, undefined]);
  });
});
