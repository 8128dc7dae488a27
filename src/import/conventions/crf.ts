import { isLegalStep, parseScheme } from '../../crf/scheme.ts';
import { crfWeightsOf } from '../../model/crf-weights.ts';
import { rowsOf, zeros } from '../../model/matrix.ts';
import type { CrfWeights } from '../../model/model.ts';
import type { Contents } from '../containers/contents.ts';
import { importProblems } from '../problems.ts';
import { assumed, type Decisions, inferred, type Proposal, read } from '../settings.ts';
import { matrixOf } from '../tensor.ts';
import { partsOf } from './names.ts';
import type { FoundCrf, Structure } from './structure.ts';
import { barredLines, type TagLayout } from './tag-layout.ts';

/** Which ends of a sentence were wrapped in a token that carried the START or STOP tag. */
export interface Wrapped {
  begin: boolean;
  end: boolean;
}

/** The CRF over the real tags, as [from, to] and maximised, and the factor that its emissions need. */
export function buildCrf(
  structure: Structure,
  contents: Contents,
  layout: TagLayout,
  wrapped: Wrapped,
  decisions: Decisions,
): { crf: CrfWeights; sign: number } {
  const { crf: found } = structure;
  const { kept } = layout;
  if (!found) {
    decisions.warnings.push(importProblems.notice('noCrf'));
    const none = new Float32Array(kept.length);
    return { crf: { transitions: zeros(kept.length, kept.length), start: none, end: none }, sign: 1 };
  }

  const stored = rowsOf(matrixOf(found.matrix));
  const sign =
    decisions.decide('sign', proposeSign(found, structure, contents, layout)) === 'minimise' ? -1 : 1;
  const flipped =
    decisions.decide('orientation', proposeOrientation(found, contents, layout, sign)) === 'to-from';
  const scale = decideScale(found, contents, decisions);
  const step = (from: number, to: number): number =>
    sign * scale * (flipped ? stored[to]![from]! : stored[from]![to]!);

  // Where START and STOP have no names, the one that nothing may enter is START.
  const barred = layout.named ? undefined : barredLines(found.matrix);
  const [start, stop] = barred
    ? flipped
      ? [barred.row, barred.column]
      : [barred.column, barred.row]
    : [layout.start, layout.stop];
  const startScore = (tag: number): number => {
    if (found.start && !(wrapped.begin && start !== undefined)) return sign * found.start.values()[tag]!;
    return start === undefined ? 0 : step(start, tag);
  };
  const endScore = (tag: number): number => {
    if (found.end && !(wrapped.end && stop !== undefined)) return sign * found.end.values()[tag]!;
    if (stop === undefined) return 0;
    return contents.framework === 'paddle' && !layout.named ? step(stop, tag) : step(tag, stop); // as PaddleNLP decodes
  };
  const hasEnds = found.start || found.end || start !== undefined || stop !== undefined;
  const useEnds = hasEnds && decisions.decide('startEnd', proposeEnds(found)) === 'on';

  const mask = found.mask && rowsOf(matrixOf(found.mask));
  const allowed = (from: number, to: number, score: number): number =>
    mask?.at(from)?.at(to) === 0 ? -Infinity : score;
  const crf = crfWeightsOf({
    transitions: kept.map((from) => kept.map((to) => allowed(from, to, step(from, to)))),
    start: kept.map((tag) => allowed(-2, tag, useEnds ? startScore(tag) : 0)),
    end: kept.map((tag) => allowed(tag, -1, useEnds ? endScore(tag) : 0)),
  });
  return { crf, sign };
}

function proposeEnds({ start, end }: FoundCrf): Proposal {
  const vector = (start ?? end)?.name;
  if (vector)
    return read(
      'on',
      `They are saved beside the matrix, as in "${vector}".`,
      `与矩阵一同保存，如“${vector}”。`,
    );
  return inferred(
    'on',
    'They are the steps from START and to STOP, which are not decoded as tags.',
    '取自由 START 出发、到 STOP 结束的转移；这两个标签不参与解码。',
  );
}

function decideScale({ matrix }: FoundCrf, { framework, recorded }: Contents, decisions: Decisions): number {
  const bert4keras = framework !== 'pytorch' && /\/trans$/.test(matrix.name);
  if (!bert4keras && recorded?.scale === undefined && decisions.chosen.scale === undefined) return 1;
  const proposal =
    recorded?.scale === undefined
      ? assumed(
          1,
          'bert4keras saves the matrix divided by its lr_multiplier, which weights do not record.',
          'bert4keras 保存的矩阵已除以 lr_multiplier，而权重不记录该值。',
        )
      : read(recorded.scale, 'The file records it as lr_multiplier.', '文件中记录为 lr_multiplier。');
  return Number(decisions.decide('scale', proposal, ['1', '10', '100', '1000']));
}

function proposeSign(
  { matrix }: FoundCrf,
  { dense }: Structure,
  { recorded }: Contents,
  layout: TagLayout,
): Proposal {
  if (recorded?.sign) {
    const library = recorded.sign === 'minimise' ? 'keras-contrib' : 'tensorflow-addons';
    return read(
      recorded.sign,
      `The layer's configuration is that of ${library}.`,
      `该层的配置属于 ${library}。`,
    );
  }
  const { scope, leaf } = partsOf(matrix.name);
  if (leaf !== 'chain_kernel')
    return inferred(
      'maximise',
      'Only keras-contrib minimises, and this is not its layout.',
      '只有 keras-contrib 取最小值，而这不是它的布局。',
    );

  const stored = rowsOf(matrixOf(matrix));
  const [legal, illegal] = [true, false].map((wanted) => {
    const scores = stepsOf(layout).flatMap(({ from, to, isLegal }) =>
      isLegal === wanted ? stored[from]![to]! : [],
    );
    return scores.reduce((sum, score) => sum + score, 0) / scores.length;
  }) as [number, number];
  const contrib = dense.at(-1)!.weight.name === `${scope}kernel`;
  const library = contrib ? 'keras-contrib' : 'tensorflow-addons';
  const means = [legal, illegal].map((mean) => mean.toFixed(2));
  const agrees = contrib ? legal < illegal : legal > illegal;
  return (agrees ? inferred : assumed)(
    contrib ? 'minimise' : 'maximise',
    `The weights are laid out as in ${library}.${Number.isNaN(illegal) ? '' : ` Legal steps average ${means[0]}, and illegal ones ${means[1]}.`}`,
    `权重布局与 ${library} 一致。${Number.isNaN(illegal) ? '' : `合法转移的均值为 ${means[0]}，非法转移为 ${means[1]}。`}`,
  );
}

function proposeOrientation(
  found: FoundCrf,
  { framework }: Contents,
  layout: TagLayout,
  sign: number,
): Proposal {
  const barred = barredLines(found.matrix, layout.named ? layout : undefined);
  if (barred && layout.named) {
    const [row, column] = [layout.names[barred.row], layout.names[barred.column]];
    return inferred(
      barred.row === layout.start ? 'to-from' : 'from-to',
      `Row ${row} and column ${column} are hugely negative.`,
      `${row} 行与 ${column} 列是极大的负数。`,
    );
  }
  const { leaf } = partsOf(found.matrix.name);
  const byLibrary =
    ['tensorflow', 'keras', 'paddle'].includes(framework) || found.mask || (found.start && found.end);
  if (byLibrary && !barred) {
    return inferred(
      'from-to',
      `The libraries that save "${leaf}" in this layout put the previous tag in the row.`,
      `以这种布局保存“${leaf}”的库，都以行表示前一个标签。`,
    );
  }

  // A step that is allowed one way only, such as I-PER to O, should outscore its mirror cell.
  const stored = rowsOf(matrixOf(found.matrix));
  const telling = stepsOf(layout).filter((step) => step.isTelling);
  const wins = telling.filter(({ from, to }) => sign * stored[from]![to]! > sign * stored[to]![from]!).length;
  const [count, most] = [telling.length, Math.max(wins, telling.length - wins)];
  if (2 * most > count) {
    const clear = 2 * most - count > 2 * Math.sqrt(count); // two standard deviations of a fair coin
    const value = most === wins ? 'from-to' : 'to-from';
    if (clear || !barred) {
      return (clear ? inferred : assumed)(
        value,
        `Read this way, ${most} of ${count} steps such as B to I outscore their mirror cell.`,
        `按此方向读取，${count} 个单向转移（如 B 到 I）中有 ${most} 个高于其镜像位置。`,
      );
    }
  }
  return assumed(
    (barred ? barred.row < barred.column : layout.start !== undefined && layout.stop !== undefined)
      ? 'to-from'
      : 'from-to',
    'The matrix gives no clear sign. This is the usual one for its layout.',
    '矩阵没有给出明确线索；这是此类布局最常见的方向。',
  );
}

function stepsOf({
  kept,
  names,
}: TagLayout): { from: number; to: number; isLegal: boolean; isTelling: boolean }[] {
  const scheme = parseScheme(kept.map((tag) => names[tag]!));
  const isUsed = (tag: number): boolean => scheme.roles[tag] !== 'O' || tag === scheme.outside;
  const used = [...kept.keys()].filter(isUsed);
  return used.flatMap((a) =>
    used.map((b) => {
      const isLegal = isLegalStep(scheme, a, b);
      const opens = scheme.roles[a] === 'B' && scheme.roles[b] === 'I';
      return {
        from: kept[a]!,
        to: kept[b]!,
        isLegal,
        isTelling: isLegal && (opens || !isLegalStep(scheme, b, a)),
      };
    }),
  );
}
