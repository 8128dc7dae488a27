import { ROLES_PER_GROUP } from './channels/word-list.ts';
import { largestOf } from './ids.ts';
import { type Channel, LIMITS, type Model, unitsOf } from './model.ts';
import { type Counted, modelProblems } from './problems.ts';
import { type NamedWeight, weightsOf } from './weights.ts';

/** Throws, naming the cause, unless every backend can rely on the model's sizes, ids and numbers. */
export function validateModel(model: Model): void {
  checkCount('channels', model.inputs.length, LIMITS.channels);
  checkCount('recurrent', model.recurrent.length, LIMITS.layers);
  checkCount('dense', model.dense.length, LIMITS.layers);
  checkCount('tags', model.tags.length, LIMITS.tags);
  const repeated = model.tags.find((tag, i) => model.tags.indexOf(tag) !== i);
  if (repeated !== undefined) throw modelProblems.error('repeatedTag', { tag: repeated });
  if (model.text.padding) checkCount('padding', model.text.padding.length, LIMITS.padding);

  for (const layer of model.recurrent) {
    checkCount('directions', layer.directions.length, 2);
    checkCount('units', unitsOf(layer), LIMITS.units);
    for (const { candidateBias, peephole } of layer.directions) {
      if (layer.cell === 'gru' && !candidateBias)
        throw modelProblems.error('missingTensor', { name: 'candidateBias' });
      if (layer.cell === 'coupledLstm' && !peephole)
        throw modelProblems.error('missingTensor', { name: 'peephole' });
    }
  }
  weightsOf(model).forEach(checkWeight);
  model.inputs.forEach((channel, i) => checkChannel(model, channel, `inputs.${i}`));
}

function checkCount(what: Counted, count: number, most: number): void {
  if (count < 1 || count > most) throw modelProblems.error('count', { what, count, most });
}

function checkWeight({ name, data, shape, expected }: NamedWeight): void {
  if (String(shape) !== String(expected)) throw modelProblems.error('tensorShape', { name, expected, shape });
  if (data.length === 0) throw modelProblems.error('emptyTensor', { name });
  // Only the CRF may be hugely negative; anywhere else, a huge weight would overflow f32 sums.
  const least = name.startsWith('crf.') ? -Infinity : -LIMITS.magnitude;
  for (let i = 0; i < data.length; i++) {
    if (!(data[i]! >= least && data[i]! <= LIMITS.magnitude)) {
      throw modelProblems.error('tensorValue', { name, value: data[i]!, index: i });
    }
  }
}

function checkChannel({ text, vocabulary }: Model, channel: Channel, name: string): void {
  const { rows } = channel.embedding;
  const need = (row: number | undefined, key: string): void => {
    if (row === undefined || (Number.isInteger(row) && row >= 0 && row < rows)) return;
    throw modelProblems.error('missingRow', { name: `${name}.embedding`, rows, row, key });
  };

  switch (channel.kind) {
    case 'token':
      for (const [token, id] of vocabulary) need(id, token);
      need(text.unknownId, 'unknownId');
      need(text.numberId, 'numberId');
      need(text.latinId, 'latinId');
      need(text.wrap?.beginId, 'beginId');
      need(text.wrap?.endId, 'endId');
      return need(text.padding?.id, 'padding');
    case 'bigram':
      return need(channel.pairs.length / 2, `${name}.pairs`);
    case 'wordBoundary':
      return need(3, 'wordBoundary');
    case 'wordList': {
      const { words, lengths, groups } = channel;
      let total = 0;
      lengths.forEach((length) => (total += length));
      if (groups.length !== lengths.length || total !== words.length || lengths.includes(0)) {
        throw modelProblems.error('damaged', {
          detail: `the words, lengths and groups of "${name}" do not agree`,
        });
      }
      return need(ROLES_PER_GROUP * (largestOf(groups) + 1) - 1, `${name}.groups`);
    }
  }
}
