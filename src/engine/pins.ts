import { findConflict } from '../crf/conflict.ts';
import type { Crf } from '../crf/crf.ts';
import { problems } from './problems.ts';
import type { Pin } from './types.ts';

/** The pinned tag at each pinned position. Throws, explaining why, if no path can honour them all. */
export function resolvePins(
  pins: readonly Pin[],
  positions: number,
  tags: readonly string[],
  crf: Crf,
): Map<number, number> {
  const pinned = new Map<number, number>();
  for (const pin of pins) {
    const { position } = pin;
    const tag = typeof pin.tag === 'number' ? pin.tag : tags.indexOf(pin.tag);
    if (tags[tag] === undefined)
      throw problems.error('unknownTag', { tag: String(pin.tag), tags: [...tags] });
    if (!Number.isInteger(position) || position < 0 || position >= positions)
      throw problems.error('pinOutside', { position, last: positions - 1 });
    const other = pinned.get(position) ?? tag;
    if (other !== tag) throw problems.error('twoPins', { position, tags: [tags[other]!, tags[tag]] });
    pinned.set(position, tag);
  }
  const conflict = pinned.size > 0 && findConflict(pinned, positions, crf);
  if (!conflict) return pinned;

  const [from, to] = [conflict.from, conflict.to].map((position) =>
    pinned.has(position) ? { position, tag: tags[pinned.get(position)!]! } : undefined,
  );
  throw problems.error('noSteps', { from, to });
}
