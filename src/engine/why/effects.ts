import type { ModelCard } from '../../model/model.ts';
import { type Range, shifted } from '../../text/ranges.ts';
import type { Tokens } from '../../text/tokens.ts';
import { nextTurn } from '../../workers.ts';
import type { Context } from '../context.ts';
import { batchHiding, hideableInputs } from './hiding.ts';
import { logOddsOf, probabilityOf, testOfName } from './reading.ts';
import { type Decoding, scoreCopies } from './run.ts';
import type { InputEffect } from './types.ts';

/** The work grows with the square of the length, so a long sentence is cut to this many tokens either side. */
const REACH = 50;
/** A CPU can do nothing else during a batch, so its batches are small, and typed text is tagged between them. */
const CPU_POSITIONS = 512;

/** How hiding each input moves the log odds of reading tokens `asked` as one name of `type`, or as none. */
export async function inputEffects(
  context: Context,
  sentence: Tokens,
  asked: Range & { type: string | null },
  { crf: wholeCrf, bias }: Decoding,
): Promise<InputEffect[]> {
  const { model, scheme, encoder, runner } = context;
  const from = Math.max(0, asked.start - REACH);
  const to = Math.min(sentence.ids.length, asked.end + REACH);
  const tokens = sliceTokens(sentence, from, to);
  // A cut may fall inside a name, so any tag may stand beside it.
  const anyTag = model.tags.map(() => 0);
  const crf = {
    transitions: wholeCrf.transitions,
    start: from > 0 ? anyTag : wholeCrf.start,
    end: to < sentence.ids.length ? anyTag : wholeCrf.end,
  };
  const decoding = { crf, bias: bias.subarray(from * model.tags.length, to * model.tags.length) };
  const inputs = hideableInputs(model, encoder, tokens);

  // The first copy hides nothing.
  const positions = Math.min(
    runner.batchPositions,
    runner.status.name === 'webgpu' ? Infinity : CPU_POSITIONS,
  );
  const copies = [undefined, ...inputs];
  const batchSize = Math.max(1, Math.floor(positions / encoder.positionsOf(to - from)));
  const logOdds: number[] = []; // [copies]
  for (let first = 0; first < copies.length; first += batchSize) {
    await nextTurn();
    const batch = batchHiding(encoder, tokens, copies.slice(first, first + batchSize));
    for (const copy of await scoreCopies(context, batch, decoding)) {
      const name = shifted(asked, copy.own.start - from);
      logOdds.push(logOddsOf(testOfName(name, copy.own, scheme), copy, crf));
    }
  }

  const textOf = (start: number, end: number): Pick<InputEffect, 'start' | 'end' | 'text'> => {
    const range = { start: tokens.starts[start]!, end: tokens.ends[end - 1]! };
    return { ...range, text: tokens.slice(range.start, range.end) };
  };
  const effectOf = (copy: number): Pick<InputEffect, 'effect' | 'probabilityWithout'> => ({
    effect: logOdds[0]! - logOdds[copy]!,
    probabilityWithout: probabilityOf(logOdds[copy]!),
  });
  const effects = inputs.map(({ kind, start, end, groups }, index): InputEffect => {
    const listedAs = typesOfGroups(groups ?? [], model.card);
    return {
      kind,
      ...textOf(start, end),
      ...effectOf(index + 1),
      ...(listedAs.length > 0 && { listedAs }),
    };
  });
  for (const t of tokens.unknown)
    effects.push({ kind: 'token', ...textOf(t, t + 1), ...effectOf(0), unknown: true });
  return effects.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}

function sliceTokens({ ids, starts, ends, unknown, slice }: Tokens, from: number, to: number): Tokens {
  return {
    ids: ids.slice(from, to),
    starts: starts.slice(from, to),
    ends: ends.slice(from, to),
    unknown: unknown.filter((t) => t >= from && t < to).map((t) => t - from),
    slice,
  };
}

function typesOfGroups(groups: readonly number[], card: ModelCard | undefined): string[] {
  const types: unknown[] = Array.isArray(card?.wordGroupTypes) ? card.wordGroupTypes : [];
  return [...new Set(groups.map((group) => types[group]).filter((type) => typeof type === 'string'))];
}
