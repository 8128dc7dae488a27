import { firstWhere } from '../../text/ranges.ts';
import type { Edit } from '../section.ts';

/** A character past ASCII, as JSON, a URL or XML spells it. */
const ESCAPE =
  /\\{1,4}u(?!00[0-7])([\da-f]{4})|&#(?:x([\da-f]{3,5})|(\d{4,6}));|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f0(?:%[89ab][\da-f]){3}/gi;

export function percentDecoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) =>
    new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split('%'), (hex) => parseInt(hex, 16))),
  );
}

/** An edit that is shown \u738b\u82b3 as 王芳, since logs and exports hold names so. What is not masked stays escaped. */
export function throughEscapes(edit: Edit): Edit {
  return (section) => {
    if (section.text.search(ESCAPE) < 0 || section.corrections?.length) return edit(section);
    // Where each escape ends in either spelling.
    const ends = [{ written: 0, read: 0 }];
    const text = section.text.replace(
      ESCAPE,
      (escape, unit?: string, hex?: string, decimal?: string, at = 0) => {
        const code = decimal ? Number(decimal) : parseInt(unit ?? hex ?? '', 16);
        const character = Number.isNaN(code) ? percentDecoded(escape) : String.fromCodePoint(code);
        const { written, read } = ends.at(-1)!;
        ends.push({ written: at + escape.length, read: read + at - written + character.length });
        return character;
      },
    );
    const mover = (from: 'written' | 'read', to: 'written' | 'read') => (index: number) => {
      const last = ends[firstWhere(ends, (end) => end[from] > index) - 1]!;
      return last[to] + index - last[from];
    };
    const [toRead, toWritten] = [mover('written', 'read'), mover('read', 'written')];
    const places = section.places?.map((place) => ({ ...place, start: toRead(place.start) }));
    const known = section.known?.map((name) => ({
      ...name,
      start: toRead(name.start),
      end: toRead(name.end),
    }));
    return edit({ ...section, text, places, known }).map(({ start, end, placeholder }) => ({
      start: toWritten(start),
      end: toWritten(end),
      placeholder,
    }));
  };
}
