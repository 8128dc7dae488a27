import type { Range } from '../text/ranges.ts';
import type { Rows } from './crf.ts';
import { continues, mayStart, type Scheme } from './scheme.ts';
import { type Span, tagsOfSpan } from './spans.ts';

// A bias is a Float32Array [positions, tags] that is added to the emissions. −∞ forbids a cell.

/** A span that every path must spell. A null type asks for O. */
export interface Constraint extends Range {
  type: string | null;
}

/** Allows only `tag` at `position`. */
export function pinCell(bias: Float32Array, tagCount: number, position: number, tag: number): void {
  bias.fill(-Infinity, position * tagCount, (position + 1) * tagCount);
  bias[position * tagCount + tag] = 0;
}

/** Holds one sentence to constraints that do not overlap. Those the scheme cannot spell are passed over. */
export function constrain(bias: Float32Array, constraints: readonly Constraint[], scheme: Scheme): void {
  const tagCount = scheme.roles.length;
  const spelled = constraints.flatMap(({ start, end, type }) => {
    const outside =
      scheme.outside === undefined ? undefined : new Array<number>(end - start).fill(scheme.outside);
    const tags = type === null ? outside : tagsOfSpan(type, end - start, scheme);
    return tags ? [{ start, end, tags }] : [];
  });

  // A neighbour may not extend the span, unless it is itself pinned below.
  for (const { start, end, tags } of spelled) {
    forbid(bias, start - 1, scheme, (tag) => continues(scheme, tag, tags[0]!));
    forbid(bias, end, scheme, (tag) => continues(scheme, tags.at(-1)!, tag));
  }
  for (const { start, tags } of spelled) tags.forEach((tag, i) => pinCell(bias, tagCount, start + i, tag));
}

/** No span runs on into `position`. */
export function cutBefore(bias: Float32Array, position: number, scheme: Scheme): void {
  forbid(bias, position, scheme, (tag) => !mayStart(scheme, tag));
}

/** A span runs on into `position`. */
export function joinBefore(bias: Float32Array, position: number, scheme: Scheme): void {
  forbid(bias, position, scheme, (tag) => scheme.roles[tag] !== 'I' && scheme.roles[tag] !== 'E');
}

/** Adds `weight` to the first and the last tag of a span. */
export function favour(bias: Float32Array, { start, end, type }: Span, weight: number, scheme: Scheme): void {
  const tags = tagsOfSpan(type, end - start, scheme);
  if (!tags) return;
  for (const i of new Set([0, tags.length - 1]))
    bias[(start + i) * scheme.roles.length + tags[i]!]! += weight;
}

/** The emissions [positions, tags] as the decoder sees them. */
export function applyBias(emissions: Rows, bias: Float32Array): number[][] {
  return emissions.map((row, t) => Array.from(row, (score, tag) => score + bias[t * row.length + tag]!));
}

function forbid(bias: Float32Array, position: number, scheme: Scheme, test: (tag: number) => boolean): void {
  const tagCount = scheme.roles.length;
  if (position < 0 || position * tagCount >= bias.length) return;
  for (let tag = 0; tag < tagCount; tag++) if (test(tag)) bias[position * tagCount + tag] = -Infinity;
}
