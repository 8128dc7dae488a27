import { segments, type Writer, type WriterOptions } from './writer.ts';

const STYLE = `
:root { color-scheme: light dark }
body { max-width: 44em; margin: 2em auto; padding: 0 1em; font: 18px/2.1 system-ui, sans-serif }
h2 { margin-top: 2em; font-size: 1em }
p { min-height: 1lh; margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
mark {
  --hue: 225; padding: 0.1em 0.15em; border-bottom: 2px solid oklch(0.6 0.15 var(--hue));
  background: oklch(0.7 0.13 var(--hue) / 0.18); color: inherit; print-color-adjust: exact
}
mark + mark { margin-left: 0.25em }
mark::after { content: attr(data-type); margin-left: 0.3em; font-size: 0.6em }
[data-type^='PER' i], [data-type='nr'] { --hue: 28 }
[data-type^='LOC' i], [data-type='ns'] { --hue: 160 }
[data-type^='ORG' i], [data-type='nt'] { --hue: 262 }
`;

export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One file with no scripts, which may load nothing. */
export function htmlWriter({ model, severalFiles }: WriterOptions): Writer {
  let lastFile: string | undefined;
  return {
    head: `<!doctype html>
<html lang="zh">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>Zhuanming · ${escapeMarkup(model.name)}</title>
<style>${STYLE}</style>
`,
    *write(record) {
      const { origin, continues, offset = 0 } = record;
      if (severalFiles && origin.file !== lastFile) yield `<h2>${escapeMarkup(origin.file)}</h2>\n`;
      lastFile = origin.file;
      if (offset === 0) yield '<p>';
      for (const { text, entity } of segments(record)) {
        yield entity
          ? `<mark data-type="${escapeMarkup(entity.type)}" data-start="${entity.start + offset}" data-end="${entity.end + offset}" ` +
            `title="${entity.source} ${entity.confidence.toFixed(2)}">${escapeMarkup(text)}</mark>`
          : escapeMarkup(text);
      }
      if (!continues) yield '</p>\n';
    },
    end: () => ['</html>\n'],
  };
}
