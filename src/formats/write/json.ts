import type { Entity } from '../../engine/types.ts';
import { escapeMarkup } from './html.ts';
import type { Writer, WriterOptions } from './writer.ts';

/** Only an entity's public fields, in their documented order. */
function plain({ start, end, type, text, confidence, source }: Entity): Entity {
  return { start, end, type, text, confidence, source };
}

/** Python's splitlines() and some editors break a line at these, which JSON may leave unescaped. */
function oneLine(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function jsonlWriter({ severalFiles }: WriterOptions): Writer {
  return {
    write: ({ text, entities, file, line, nbest }) =>
      `${oneLine({ ...(severalFiles && { file, line }), text, entities: entities.map(plain), nbest })}\n`,
  };
}

/**
 * Tasks with predictions, for Label Studio's Named Entity Recognition template, which names its
 * controls "label" and "text". Label Studio counts code points too.
 */
export function labelStudioWriter({ model }: WriterOptions): Writer {
  let tasks = 0;
  return {
    head: '[',
    write({ text, entities, file, line }) {
      if (!text.trim()) return '';
      const result = entities.map(({ start, end, text, type, confidence }, i) => ({
        id: `t${tasks}e${i}`,
        from_name: 'label',
        to_name: 'text',
        type: 'labels',
        value: { start, end, text, labels: [type] },
        score: confidence,
      }));
      // The least certain entity scores the task, so that sorting by score puts doubts first.
      const score = entities.reduce((least, { confidence }) => Math.min(least, confidence), 1);
      const task = {
        data: { text, file, line },
        predictions: [{ model_version: model.name, score, result }],
      };
      return `${tasks++ > 0 ? ',' : ''}\n${oneLine(task)}`;
    },
    end: () => ['\n]\n'],
  };
}

/** The Label Studio project set-up that those tasks fit. */
export function labellingInterface(types: readonly string[]): string {
  return [
    '<View>',
    '  <Labels name="label" toName="text">',
    ...types.map((type) => `    <Label value="${escapeMarkup(type)}"/>`),
    '  </Labels>',
    '  <Text name="text" value="$text"/>',
    '</View>',
  ].join('\n');
}
