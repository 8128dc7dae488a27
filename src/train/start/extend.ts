import type { Crf } from '../../crf/crf.ts';
import { continues, isLegalStep, mayEnd, mayStart, parseScheme } from '../../crf/scheme.ts';
import { crfOf, crfWeightsOf } from '../../model/crf-weights.ts';
import { type Matrix, rowsOf, zeros } from '../../model/matrix.ts';
import type { Model } from '../../model/model.ts';
import { createTokenizer } from '../../text/tokens.ts';
import { exampleOf } from '../data/examples.ts';
import type { TrainingText } from '../data/sentences.ts';
import { problems } from '../problems.ts';
import { extendTags } from './tags.ts';
import { unknownTokens } from './vocabulary.ts';

const MOST_NEW_TOKENS = 5000;
/** A new tag's emission starts this far below the mean of its kind, so that it wins only by learning. */
const HANDICAP = 2;

/** `base` with room for the sentences' new characters. It tags as before. */
export function withNewTokens(base: Model, sentences: readonly TrainingText[]): Model {
  return withTokens(base, unknownTokens(sentences, base.text, base.vocabulary).slice(0, MOST_NEW_TOKENS));
}

/** `base` with tags for the sentences' new types. Until it is trained, it tags as before. */
export function withNewTypes(base: Model, sentences: readonly TrainingText[]): Model {
  const tokenize = createTokenizer(base.text, base.vocabulary);
  const examples = sentences.map((sentence) => exampleOf(sentence, tokenize));
  return withTags(base, extendTags(base.tags, examples));
}

/** `model` without the tags of its other types. */
export function withOnlyTypes(model: Model, wanted: readonly string[]): Model {
  const { types, outside } = parseScheme(model.tags);
  if (outside === undefined) throw problems.error('cannotDropTypes', { model: model.name });
  if (!types.some((type) => wanted.includes(type))) throw problems.error('noTypesLeft');
  const kept = <Item>(byTag: ArrayLike<Item>): Item[] =>
    Array.from(byTag).filter((_, tag) => types[tag] === '' || wanted.includes(types[tag]!));
  const { weight, bias, activation } = model.dense.at(-1)!;
  const { transitions, start, end } = crfOf(model.crf);
  return {
    ...model,
    tags: kept(model.tags),
    dense: model.dense.with(-1, {
      activation,
      weight: stack(kept(rowsOf(weight))),
      bias: Float32Array.from(kept(bias)),
    }),
    crf: crfWeightsOf({ transitions: kept(transitions).map(kept), start: kept(start), end: kept(end) }),
  };
}

function stack(rows: readonly ArrayLike<number>[]): Matrix {
  const matrix = zeros(rows.length, rows[0]!.length);
  rows.forEach((row, i) => matrix.data.set(row, i * matrix.cols));
  return matrix;
}

/** Each new token starts as a copy of the unknown one. */
function withTokens(model: Model, tokens: readonly string[]): Model {
  const firstId = Math.max(
    ...model.inputs.map(({ kind, embedding }) => (kind === 'token' ? embedding.rows : 0)),
  );
  if (firstId === 0) return model;
  return {
    ...model,
    vocabulary: new Map([...model.vocabulary, ...tokens.map((token, i) => [token, firstId + i] as const)]),
    inputs: model.inputs.map((channel) => {
      if (channel.kind !== 'token') return channel;
      const rows = rowsOf(channel.embedding);
      const unknown = rows[model.text.unknownId]!;
      const length = firstId + tokens.length;
      return { ...channel, embedding: stack(Array.from({ length }, (_, id) => rows[id] ?? unknown)) };
    }),
  };
}

/** Each new tag starts as the mean of the old ones with its role, which already know where spans begin and end. */
function withTags(model: Model, tags: string[]): Model {
  const { roles } = parseScheme(tags);
  const { weight, bias, activation } = model.dense.at(-1)!;
  const rows = rowsOf(weight);
  const meanOver = (role: string, value: (tag: number) => number): number => {
    const peers = [...rows.keys()].filter((tag) => roles[tag] === role);
    return peers.reduce((sum, tag) => sum + value(tag), 0) / peers.length;
  };
  const output = {
    activation,
    weight: stack(
      roles.map(
        (role, tag) => rows[tag] ?? rows[0]!.map((_, col) => meanOver(role, (peer) => rows[peer]![col]!)),
      ),
    ),
    bias: Float32Array.from(
      roles,
      (role, tag) => bias[tag] ?? meanOver(role, (peer) => bias[peer]!) - HANDICAP,
    ),
  };
  return {
    ...model,
    tags,
    dense: model.dense.with(-1, output),
    crf: crfWeightsOf(extendCrf(crfOf(model.crf), tags)),
  };
}

/** A new step scores as the old steps of its kind do, so one that the scheme rules out stays ruled out. */
function extendCrf(crf: Crf, tags: readonly string[]): Crf {
  const scheme = parseScheme(tags);
  const { roles } = scheme;
  type Cell = { score: number | undefined; kind: string; legal: boolean };
  const fill = (cells: Cell[]): number[] => {
    const byKind = new Map<string, number[]>();
    for (const { score, kind, legal } of cells) {
      if (score === undefined || (legal && score === -Infinity)) continue;
      for (const key of [`${legal} ${kind}`, `${legal}`]) {
        if (!byKind.has(key)) byKind.set(key, []);
        byKind.get(key)!.push(score);
      }
    }
    for (const scores of byKind.values()) scores.sort((a, b) => a - b || 0);
    const median = (key: string) => byKind.get(key)?.[byKind.get(key)!.length >> 1];
    return cells.map(
      ({ score, kind, legal }) => score ?? median(`${legal} ${kind}`) ?? median(`${legal}`) ?? 0,
    );
  };
  const steps = fill(
    roles.flatMap((before, from) =>
      roles.map((after, to) => ({
        score: crf.transitions[from]?.[to],
        kind: `${before} ${after} ${continues(scheme, from, to)}`,
        legal: isLegalStep(scheme, from, to),
      })),
    ),
  );
  return {
    transitions: roles.map((_, from) => steps.slice(from * tags.length, (from + 1) * tags.length)),
    start: fill(roles.map((kind, tag) => ({ score: crf.start[tag], kind, legal: mayStart(scheme, tag) }))),
    end: fill(roles.map((kind, tag) => ({ score: crf.end[tag], kind, legal: mayEnd(scheme, tag) }))),
  };
}
