import type { TaggedPassage } from '../../document/records.ts';
import { codePointSlicer } from '../../text/offsets.ts';
import { escapeMarkup } from './html.ts';
import { memorySpool, type Spool, type Writer, type WriterOptions } from './writer.ts';

/** Python's splitlines() and some editors break a line at these, which JSON may leave unescaped. */
function oneLine(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** An object's members, each with a comma before it. */
function members(object: object): string {
  const inner = oneLine(object).slice(1, -1);
  return inner && `,${inner}`;
}

/**
 * Writes JSON that holds a record's text and then a list, between these three stretches. The text of an over-long
 * line goes out part by part, while its list waits in the spool.
 */
function* textThenList(
  { text, offset, continues }: TaggedPassage,
  list: readonly object[],
  [before, between, after]: [string, string, string],
  spool: Spool,
): Generator<string> {
  const items = oneLine(list).slice(1, -1);
  yield `${offset ? '' : `${before}"`}${oneLine(text).slice(1, -1)}`;
  if (continues) return items ? spool.add(items) : undefined;
  yield `"${between}[`;
  let comma = '';
  for (const earlier of offset ? spool.drain() : []) {
    yield comma + earlier;
    comma = ',';
  }
  yield `${items && comma + items}]${after}`;
}

export function jsonlWriter({ severalFiles, spool = memorySpool() }: WriterOptions): Writer {
  return {
    write(record) {
      const { file, line, page, sheet, column, cells } = record.origin;
      const { offset = 0, corrections = [], checked = [], nbest } = record;
      const place = members({ ...(severalFiles && { file, line }), page, sheet, column, cells }).slice(1);
      // Only an entity's public fields, in their documented order.
      const entities = record.entities.map(({ start, end, type, text, confidence, source, value }) => {
        return { start: start + offset, end: end + offset, type, text, confidence, source, value };
      });
      const rejections = corrections.filter(({ type }) => type === null);
      const slice = codePointSlicer(rejections.length > 0 ? record.text : '');
      const review = members({
        ...(rejections.length > 0 && {
          rejected: rejections.map(({ start, end }) => ({ start, end, text: slice(start, end) })),
        }),
        ...(checked.length > 0 && { checked: checked.map(({ start, end }) => [start, end]) }),
        nbest,
      });
      return textThenList(
        record,
        entities,
        [`{${place && `${place},`}"text":`, ',"entities":', `${review}}\n`],
        spool,
      );
    },
  };
}

/**
 * Tasks with predictions, for Label Studio's Named Entity Recognition template, which names its
 * controls "label" and "text". Label Studio counts code points too.
 */
export function labelStudioWriter({ model, spool = memorySpool() }: WriterOptions): Writer {
  let [tasks, results] = [0, 0];
  // The least certain entity scores the task, so that sorting by score puts doubts first.
  let score = 1;
  return {
    head: '[',
    *write(record) {
      const { text, entities, continues, offset = 0 } = record;
      const { file, line, page, sheet, column, cells } = record.origin;
      if (!text.trim() && !continues && !offset) return;
      const result = entities.map(({ start, end, text, type, confidence }) => {
        score = Math.min(score, confidence);
        return {
          id: `t${tasks}e${results++}`,
          from_name: 'label',
          to_name: 'text',
          type: 'labels',
          value: { start: start + offset, end: end + offset, text, labels: [type] },
          score: confidence,
        };
      });
      const before = `${tasks > 0 ? ',' : ''}\n{"data":{"text":`;
      const between = `${members({ file, line, page, sheet, column, cells })}},"predictions":[{"model_version":${oneLine(model.name)},"score":${score},"result":`;
      yield* textThenList(record, result, [before, between, '}]}'], spool);
      if (!continues) [tasks, results, score] = [tasks + 1, 0, 1];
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
