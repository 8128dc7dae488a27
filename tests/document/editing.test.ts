import { isolateHistory, redo, undo } from '@codemirror/commands';
import { ChangeSet } from '@codemirror/state';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readVersion, writeVersion } from '../../src/app/document/stored.ts';
import { Analysis } from '../../src/document/editing/analysis.ts';
import { annotations } from '../../src/document/editing/annotations.ts';
import { stateOf, TextDocument } from '../../src/document/editing/document.ts';
import { check, correct } from '../../src/document/editing/labels.ts';
import { merge } from '../../src/document/editing/merge.ts';
import { positionAt } from '../../src/document/editing/offsets.ts';
import { contentOf } from '../../src/document/editing/content.ts';
import { passagesOf } from '../../src/document/editing/passages.ts';
import { findHints } from '../../src/document/own-names.ts';
import { tagPassages } from '../../src/document/pipeline.ts';
import { Engine } from '../../src/engine/engine.ts';
import { shifted } from '../../src/text/ranges.ts';
import { lookupModel } from '../support/lookup-model.ts';

// 高峰 leans a little to O, so it is a name only where the document has it as one.
const model = lookupModel({ 南: 'B-LOC', 京: 'I-LOC', 高: 'O', 峰: 'O' });
model.inputs[0].embedding.data[3 * model.tags.length + model.tags.indexOf('B-PER')] = 0.35;
model.inputs[0].embedding.data[4 * model.tags.length + model.tags.indexOf('I-PER')] = 0.35;
model.card = { summary: 'A lookup table.' };
const engine = await Engine.open(model, { backend: 'wasm' });

const documentOf = (state, joinLines = false) =>
  new TextDocument({ id: 'd', name: 'a.txt', joinLines }, state);
const analyse = (document) => new Analysis(document, { layer: 'entities', usesOwnNames: true });

/** Runs the analysis to its end. Gives the sentences that it had tagged. */
async function complete(analysis) {
  const tagged = [];
  while (!analysis.isDone) {
    const job = analysis.assign(5000, 'anywhere');
    if (job) analysis.finish(job, await engine.tagSentences([...job.values()]));
    else expect(analysis.advance(findHints)).toBe(true);
    tagged.push(...(job?.values() ?? []));
  }
  return tagged.map(({ text }) => text);
}

const plain = ({ start, end, type }) => ({ start, end, type });
const shown = ({ pieces }) =>
  pieces.flatMap(({ start, entities }) => entities.map((e) => plain(shifted(e, start))));

/** What the command line would find in the same text with the same corrections. */
async function streamed(document) {
  const found = [];
  let start = 0;
  for await (const batch of tagPassages(engine, [[...passagesOf(document)]], {
    joinLines: document.joinLines,
  })) {
    for (const { text, lineEnd, entities } of batch) {
      found.push(...entities.map((entity) => plain(shifted(entity, start))));
      start += [...text, ...lineEnd].length;
    }
  }
  return found;
}

function memoryStore() {
  const records = new Map();
  return {
    get: async (key) => records.get(key),
    put: (key, value) => records.set(key, structuredClone(value)),
  };
}

describe('random edits, corrections, undos and reloads', () => {
  const text = fc
    .array(
      fc.constantFrom('南京', '高峰', '😀', '的', '。', '。', '\n', '\r\n', ' ', '的南京高峰，'.repeat(70)),
      { maxLength: 12 },
    )
    .map((words) => words.join(''));
  const place = { at: fc.nat(), length: fc.nat(6) };
  const action = fc.oneof(
    fc.record({ kind: fc.constant('edit'), ...place, insert: text }),
    fc.record({
      kind: fc.constant('edit'),
      at: fc.nat(),
      length: fc.nat(2000),
      insert: fc.constantFrom('', '京'),
    }),
    fc.record({ kind: fc.constantFrom('entities', 'words'), ...place, type: fc.constantFrom('PER', null) }),
    fc.record({ kind: fc.constantFrom('undo', 'undo', 'redo', 'reload', 'tag', 'start') }),
  );

  /** The plain model: characters, and lists of spans. */
  function edited({ characters, ...lists }, start, end, inserted) {
    const follow = (spans) =>
      spans
        .filter((span) => span.end <= start || span.start >= end)
        .map((span) => (span.end <= start ? span : shifted(span, inserted.length - (end - start))));
    const followed = Object.entries(lists).map(([kind, spans]) => [kind, follow(spans)]);
    return {
      characters: characters.toSpliced(start, end - start, ...inserted),
      ...Object.fromEntries(followed),
    };
  }

  it('leave what a plain model of the document says, tagged as the pipeline would tag it', () =>
    fc.assert(
      fc.asyncProperty(
        text,
        fc.boolean(),
        fc.array(action, { minLength: 8, maxLength: 25 }),
        async (opening, joinLines, actions) => {
          const gold = [plain({ start: 0, end: 4, type: 'ORG' }), plain({ start: 1, end: 3, type: 'LOC' })];
          let expected = { characters: [...`😀南京大${opening}`], entities: [], words: [], gold };
          let [past, future] = [[], []];
          let document = documentOf(stateOf({ text: expected.characters.join(''), gold }), joinLines);
          let analysis = analyse(document);
          const store = memoryStore();
          let [base, changes, underWay] = [
            { stamp: '', state: document.state },
            ChangeSet.empty(document.length),
          ];
          const dispatch = (transaction) => {
            changes = changes.compose(transaction.changes);
            analysis.update((document = documentOf(transaction.state, joinLines)), transaction.changes);
          };
          const step = (spec, next) => {
            dispatch(document.state.update(spec, { annotations: isolateHistory.of('full') }));
            [past, future, expected] = [[...past, expected], [], next];
          };

          for (const [n, { kind, at, length, insert, type }] of actions.entries()) {
            const { state } = document;
            const start = at % (expected.characters.length + 1);
            const end = Math.min(expected.characters.length, start + length);
            if (kind === 'edit' && (insert || start < end)) {
              const changes = { from: positionAt(state, start), to: positionAt(state, end), insert };
              step({ changes }, edited(expected, start, end, [...insert]));
            } else if (type !== undefined && /^\S([^\r\n]*\S)?$/u.test(document.slice({ start, end }))) {
              const others = expected[kind].filter((span) => span.end <= start || span.start >= end);
              const spans = [...others, { start, end, type }].sort((a, b) => a.start - b.start);
              step(correct(state, kind, [{ start, end, type }]), { ...expected, [kind]: spans });
            } else if (kind === 'undo' && undo({ state, dispatch })) {
              [future, expected] = [[...future, expected], past.pop()];
            } else if (kind === 'redo' && redo({ state, dispatch })) {
              [past, expected] = [[...past, expected], future.pop()];
            } else if (kind === 'reload') {
              writeVersion(
                store,
                document,
                { base, changes, stored: await store.get('document:d') },
                { stamp: `${n}` },
              );
              document = documentOf(await readVersion(store, 'd', await store.get('document:d')), joinLines);
              [base, changes] = [{ stamp: `${n}`, state: document.state }, ChangeSet.empty(document.length)];
              [past, future, analysis, underWay] = [[], [], analyse(document)];
            } else if (kind === 'start') {
              underWay ??= analysis.assign(500, 'inView');
            } else if (kind === 'tag' && !underWay) await complete(analysis);

            expect([
              document.text,
              document.corrections(),
              document.corrections('words'),
              document.gold ?? [],
            ]).toEqual([expected.characters.join(''), expected.entities, expected.words, expected.gold]);
          }
          if (underWay) analysis.finish(underWay, await engine.tagSentences([...underWay.values()]));
          await complete(analysis);
          expect(shown(analysis)).toEqual(await streamed(document));
          const counted = [...analysis.totals.byType.values()].reduce((sum, count) => sum + count, 0);
          expect(counted).toBe(shown(analysis).length);
        },
      ),
      { seed: 12, numRuns: 100 },
    ));
});

describe('a long document', () => {
  const text = Array.from(
    { length: 16_000 },
    (_, n) => `第${n}句${n % 150 ? '说的是南京' : '有高峰'}。`,
  ).join('\n');

  it('tags again only what an edit or a correction reaches', async () => {
    let document = documentOf(stateOf({ text }));
    const analysis = analyse(document);
    const apply = (spec) => {
      const { state, changes } = document.state.update(spec);
      analysis.update((document = documentOf(state)), changes);
      return complete(analysis);
    };
    await complete(analysis);
    expect(await apply({ changes: { from: text.indexOf('第9001句'), insert: '😀' } })).toEqual([
      '😀第9001句说的是南京。',
    ]);
    const start = text.indexOf('第300句') + 6;
    expect(
      await apply(correct(document.state, 'entities', [{ start, end: start + 2, type: 'PER' }])),
    ).toEqual(['第300句有高峰。', '第150句有高峰。', '第450句有高峰。']);
    expect(analysis.totals.byType.get('PER')).toBe(3);
  });

  it('is stored as its changes, and read back whole', async () => {
    const [store, first] = [
      memoryStore(),
      stateOf({ text: text + text, gold: [{ start: 4, end: 6, type: 'PER' }] }),
    ];
    let [base, changes] = [{ stamp: '', state: first }, ChangeSet.empty(first.doc.length)];
    for (let { state } = base, n = 0; n < 3; n++) {
      writeVersion(
        store,
        documentOf(state),
        { base, changes, stored: await store.get('document:d') },
        { stamp: `${n}` },
      );
      base = { stamp: `${n}`, state };
      ({ state, changes } = state.update({ changes: { from: 0, insert: '😀' } }));
    }
    expect((await store.get('text:d')).text[0]).toBe('第');
    const read = documentOf(await readVersion(store, 'd', await store.get('document:d')));
    expect([read.text === `😀😀${text}${text}`, read.gold]).toEqual([
      true,
      [{ start: 6, end: 8, type: 'PER' }],
    ]);
  });
});

describe('passages', () => {
  const row = (text, line, rest = {}) => ({
    text,
    lineEnd: '\n',
    origin: { file: 'a.csv', line, column: 'note' },
    standalone: true,
    ...rest,
  });
  const rows = [row('高峰来了', 2), row('两\r\n行', 3), row('', 4), row('高峰很堵', 7)];
  const after = (changes) =>
    Array.from(
      passagesOf(documentOf(stateOf(contentOf(rows)).update({ changes }).state)),
      ({ text, origin }) => `${origin.line} ${text}`,
    );

  it('come back as they went in, and keep their rows through edits', () => {
    expect([...passagesOf(documentOf(stateOf(contentOf(rows))))]).toMatchObject(rows);
    expect(after({ from: 5, to: 10 })).toEqual(['2 高峰来了', '4 ', '7 高峰很堵']);
    expect(
      after([
        { from: 0, to: 4, insert: '换' },
        { from: 10, insert: '填' },
      ]),
    ).toEqual(['2 换', '3 两\r\n行', '4 填', '7 高峰很堵']);
    expect(after({ from: 0, to: 16, insert: '新\n文' })).toEqual(['1 新', '2 文']);
  });

  it('that stand alone lend each other no names', async () => {
    const state = stateOf(contentOf(rows));
    const analysis = analyse(
      documentOf(state.update(correct(state, 'entities', [{ start: 0, end: 2, type: 'PER' }])).state, true),
    );
    await complete(analysis);
    expect(shown(analysis)).toEqual([{ start: 0, end: 2, type: 'PER' }]);
  });

  it('with labels show exactly those, as does a sentence that is checked, until it is edited', async () => {
    const labels = [
      { start: 0, end: 4, type: 'ORG' },
      { start: 0, end: 2, type: 'LOC' },
    ];
    let state = stateOf(contentOf([row('南京大学在南京', 1, { labels }), row('南京的的', 2)]));
    state = state.update(check(state, 'entities', { start: 8, end: 12 }, [])).state;
    const analysis = analyse(documentOf(state));
    await complete(analysis);
    expect([shown(analysis), analysis.document.gold.length]).toEqual([[labels[0]], 2]);
    const edit = state.update({ changes: { from: 11, insert: '好' } });
    analysis.update(documentOf(edit.state), edit.changes);
    await complete(analysis);
    expect(shown(analysis)).toEqual([labels[0], { start: 8, end: 10, type: 'LOC' }]);
  });
});

it('keeps what two tabs changed at the same moment', () => {
  const base = stateOf({ text: '王芳在南京', entities: [{ start: 3, end: 5, type: 'ORG' }] });
  const branch = (changes, correction) => {
    const edit = base.update({ changes });
    const { state } = edit.state.update(correct(edit.state, 'entities', [correction]));
    return { state, changes: edit.changes, annotations: state.field(annotations) };
  };
  const mine = branch({ from: 0, insert: '😀' }, { start: 1, end: 3, type: 'PER' });
  const theirs = branch({ from: 3, insert: '老' }, { start: 4, end: 6, type: 'LOC' });
  const { step, remaining } = merge(base.field(annotations), mine, theirs);
  const merged = documentOf(mine.state.update(step).state);
  expect([merged.text, remaining.apply(theirs.state.doc).toString()]).toEqual([
    '😀王芳在老南京',
    '😀王芳在老南京',
  ]);
  expect(merged.corrections()).toEqual([
    { start: 1, end: 3, type: 'PER' },
    { start: 5, end: 7, type: 'LOC' },
  ]);
});

it('undoes a run of typing as one step, and typing over it as another', () => {
  let state = stateOf({ text: '' });
  for (const changes of [
    { from: 0, insert: '南' },
    { from: 1, insert: '京' },
    { from: 0, to: 2, insert: '高' },
    { from: 1, insert: '峰' },
  ])
    state = state.update({ changes, userEvent: 'input.type' }).state;
  const texts = [state.doc.toString()];
  while (undo({ state, dispatch: (transaction) => (state = transaction.state) }))
    texts.push(state.doc.toString());
  expect(texts).toEqual(['高峰', '南京', '']);
});
