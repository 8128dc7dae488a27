import * as v from 'valibot';
import { CHANNEL_KINDS, type Cell, DENSE_ACTIVATIONS, GATE_ACTIVATIONS, GATE_COUNTS } from './model.ts';
import { modelProblems } from './problems.ts';
import { describeIssue } from './safetensors.ts';

export const METADATA_KEY = 'zhuanming';
export const FORMAT_VERSION = 1;

const Id = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** The part of a model file that is not tensors. */
const Description = v.strictObject({
  version: v.literal(FORMAT_VERSION),
  name: v.optional(v.string(), 'model'),
  card: v.optional(
    v.looseObject({
      summary: v.optional(v.string()),
      recall: v.optional(v.number()),
      measuredOn: v.optional(v.string()),
    }),
  ),
  text: v.strictObject({
    token: v.optional(v.picklist(['character', 'word']), 'character'),
    skipWhitespace: v.optional(v.boolean(), true),
    unknownId: Id,
    numberId: v.optional(Id),
    latinId: v.optional(Id),
    wrap: v.optional(v.strictObject({ beginId: v.optional(Id), endId: v.optional(Id), crf: v.boolean() })),
    padding: v.optional(
      v.strictObject({ side: v.picklist(['left', 'right']), length: Id, id: Id, crf: v.boolean() }),
    ),
  }),
  inputs: v.array(v.strictObject({ kind: v.picklist(CHANNEL_KINDS) })),
  recurrent: v.array(
    v.strictObject({
      cell: v.picklist(Object.keys(GATE_COUNTS) as Cell[]),
      gateActivation: v.optional(v.picklist(GATE_ACTIVATIONS), 'sigmoid'),
    }),
  ),
  dense: v.array(v.strictObject({ activation: v.optional(v.picklist(DENSE_ACTIVATIONS), 'linear') })),
  tags: v.array(v.string()),
});

export type Description = v.InferOutput<typeof Description>;

export function parseDescription(metadata: Record<string, string>): Description {
  const json = metadata[METADATA_KEY];
  if (json === undefined) throw modelProblems.error('noDescription');
  const versioned = check(v.pipe(v.string(), v.parseJson(), v.looseObject({ version: v.number() })), json);
  if (versioned.version > FORMAT_VERSION)
    throw modelProblems.error('newerVersion', { version: versioned.version, known: FORMAT_VERSION });
  return check(Description, versioned);
}

function check<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue) ?? undefined;
  if (key && issue.expected === 'never') throw modelProblems.error('unknownFeature', { key });
  throw modelProblems.error('badDescription', { key, detail: describeIssue(issue) });
}
