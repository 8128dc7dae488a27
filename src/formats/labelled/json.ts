import * as v from 'valibot';
import { quote } from '../errors.ts';
import type { LineParser } from '../read/lines.ts';
import { byPosition, type LabelledSpan, type LabelledText } from './labelled.ts';
import type { ParseOptions } from './tokens.ts';

/** A span with the text that its file says it covers, where the file says so. */
type QuotedSpan = LabelledSpan & { text?: string };

const offset = v.pipe(v.number(), v.integer());
const quoted = v.optional(v.string());

const Span = v.union([
  v.object({ start: offset, end: offset, type: v.string(), text: quoted }),
  // doccano and spaCy
  v.pipe(
    v.tuple([offset, offset, v.string()]),
    v.transform(([start, end, type]) => ({ start, end, type })),
  ),
  v.pipe(
    v.object({ start: offset, end: offset, label: v.string(), text: quoted }),
    v.transform(({ label, ...span }) => ({ ...span, type: label })),
  ),
  // doccano, in projects with relations
  v.pipe(
    v.object({ start_offset: offset, end_offset: offset, label: v.string() }),
    v.transform((span) => ({ start: span.start_offset, end: span.end_offset, type: span.label })),
  ),
]);

/** `{type: {name: [[start, last], …]}}`, where `last` is inclusive. */
const CluenerSpans = v.pipe(
  v.record(v.string(), v.record(v.string(), v.array(v.tuple([offset, offset])))),
  v.transform((types) =>
    Object.entries(types).flatMap(([type, names]) =>
      Object.entries(names).flatMap(([text, places]) =>
        places.map(([start, last]) => ({ start, end: last + 1, type, text })),
      ),
    ),
  ),
);

const Spans = v.union([v.array(Span), CluenerSpans]);
const SPAN_KEYS = ['entities', 'spans', 'label', 'labels'];

const Region = v.object({
  value: v.object({ start: offset, end: offset, labels: v.array(v.string()) }),
});
const Labellings = v.optional(
  v.array(v.object({ result: v.array(v.unknown()), was_cancelled: v.optional(v.boolean()) })),
  [],
);
const LabelStudioTask = v.object({
  data: v.object({ text: v.string() }),
  annotations: Labellings,
  predictions: Labellings,
});

/** A person's latest labelling of the task or, without one, a model's. Other kinds of region are passed over. */
function readTask(task: v.InferOutput<typeof LabelStudioTask>): LabelledText {
  const labelling = task.annotations.findLast((a) => !a.was_cancelled) ?? task.predictions.at(-1);
  const spans = (labelling?.result ?? [])
    .filter((region) => v.is(Region, region))
    .flatMap(({ value: { start, end, labels } }) => labels.map((type) => ({ start, end, type })));
  return checked(task.data.text, spans);
}

function readRecord(record: unknown, textOnly: boolean): LabelledText {
  const task = v.safeParse(LabelStudioTask, record);
  if (task.success) return readTask(task.output);

  const fields = Object(record) as Record<string, unknown>;
  const text = fields.text ?? fields.data; // some doccano releases write "data"
  if (typeof text !== 'string') throw new Error('expected an object with a "text" string');
  if (textOnly) return { text, spans: [] };

  const key = SPAN_KEYS.find((key) => fields[key] instanceof Object); // a plain label is the whole text's class
  if (!key) return { text, spans: [] };
  const spans = v.safeParse(Spans, fields[key]);
  if (!spans.success) {
    throw new Error(`expected "${key}" to list spans, as [start, end, "type"] or {"start", "end", "type"}`);
  }
  return checked(text, spans.output);
}

function checked(text: string, spans: QuotedSpan[]): LabelledText {
  const characters = [...text];
  for (const { start, end, text: name } of spans) {
    if (start < 0 || start >= end || end > characters.length) {
      throw new Error(
        `the span ${start}..${end} is empty or outside a text of ${characters.length} code points`,
      );
    }
    const covered = characters.slice(start, end).join('');
    if (name !== undefined && name !== covered) {
      throw new Error(
        `the span ${start}..${end} covers ${quote(covered)}, not ${quote(name)}; offsets count code points, end exclusive`,
      );
    }
  }
  return { text, spans: spans.map(({ start, end, type }) => ({ start, end, type })).sort(byPosition) };
}

/** How far one record may run, so that an unclosed brace is reported long before the file's end. */
const MAX_RECORD_LINES = 1_000_000;

/** JSON objects in a row: one a line, indented over many lines, or inside one array. */
export function jsonParser({ textOnly = false }: ParseOptions): LineParser<LabelledText> {
  let pending: string[] = []; // the lines of the open record
  let depth = 0;
  return {
    push(line) {
      const texts: LabelledText[] = [];
      if (depth > 0 && line.startsWith('{') && pending.length === 1 && pending[0] !== '{') {
        throw new Error('the object on the line before is not closed');
      }
      let from = 0;
      for (let i = 0; i < line.length; i++) {
        const character = line[i]!;
        if (character === '{') {
          if (depth++ === 0) from = i;
        } else if (depth === 0) {
          if (!/[\s[\],]/.test(character))
            throw new Error(`expected a JSON object, got ${quote(line.slice(i))}`);
        } else if (character === '"') {
          for (i++; i < line.length && line[i] !== '"'; i++) if (line[i] === '\\') i++;
          if (i >= line.length) throw new Error('a JSON string is not closed');
        } else if (character === '}' && --depth === 0) {
          texts.push(readRecord(JSON.parse(pending.join('') + line.slice(from, i + 1)), textOnly));
          pending = [];
        }
      }
      if (depth > 0 && pending.push(line.slice(from)) > MAX_RECORD_LINES)
        throw new Error('a JSON object is not closed');
      return texts;
    },
    isOpen: () => depth > 0,
    end() {
      if (depth > 0) throw new Error('the file ends inside a JSON object');
      return [];
    },
  };
}
