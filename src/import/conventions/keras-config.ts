import * as v from 'valibot';
import { DENSE_ACTIVATIONS } from '../../model/model.ts';
import { type Recorded, recordGates } from '../containers/contents.ts';
import { damaged, importProblems, type Unsupported, unsupported } from '../problems.ts';
import { refuseUnsupported } from './names.ts';

const Layer = v.object({
  class_name: v.string(),
  config: v.union([v.array(v.unknown()), v.looseObject({})]),
});

/** Layers that leave the scores as they are. */
const NO_EFFECT = /^(InputLayer|Masking|Concatenate|NotEqual|Any|Gaussian\w+|\w*Dropout\w*|\w*Loss\w*)$/;

/** What a saved model's configuration says of its layers. Throws at one that would change the result. */
export function readKerasConfig(model: unknown, kerasVersion = ''): Recorded {
  const activations: NonNullable<Recorded['activations']> = [];
  const recorded: Recorded = { activations };

  function visit(layer: unknown, backward = false): void {
    if (!v.is(Layer, layer)) throw damaged('a layer in its configuration has no class or no settings');
    const { class_name, config: given } = layer;
    const config: Record<string, unknown> = Array.isArray(given) ? { layers: given } : given;
    const kind = class_name.replace(/.*>/, '');
    const name = String(config.name ?? kind);
    const refuse = (feature: Unsupported): never => {
      throw unsupported(name, feature);
    };
    const refuseOption = (key: string, value = config[key]): never => {
      throw importProblems.error('unsupportedOption', { name, option: `${key}=${JSON.stringify(value)}` });
    };
    const activation = (value: unknown = 'linear'): (typeof activations)[number] => {
      const known = [...DENSE_ACTIVATIONS, 'softmax' as const].find((name) => name === value);
      return known ?? refuseOption('activation', value);
    };
    const shape = config.batch_input_shape ?? config.batch_shape;
    if (Array.isArray(shape) && typeof shape[1] === 'number') recorded.inputLength = shape[1];

    if (Array.isArray(config.layers)) config.layers.forEach((inner) => visit(inner));
    else if (kind === 'TimeDistributed') visit(config.layer);
    else if (kind === 'Bidirectional') {
      if (config.merge_mode === 'mul') refuseOption('merge_mode');
      if (config.merge_mode === 'sum') recorded.merge = 'sum';
      if (config.merge_mode === 'ave') recorded.merge = 'average';
      visit(config.layer, true);
      if (config.backward_layer) visit(config.backward_layer, true);
    } else if (/^(CuDNN)?(LSTM|GRU)$/.test(kind)) {
      if ((config.activation ?? 'tanh') !== 'tanh') refuseOption('activation');
      if (config.go_backwards && !backward) refuse('onlyBackward');
      if (config.return_sequences === false) refuse('sentenceOutput');
      if (activations.length > 0) refuse('earlyDense');
      const gates = config.recurrent_activation ?? 'sigmoid';
      if (gates !== 'sigmoid' && gates !== 'hard_sigmoid') refuseOption('recurrent_activation');
      const hardSigmoid = parseInt(kerasVersion) >= 3 ? 'hardSigmoid6' : 'hardSigmoid5';
      recordGates(
        recorded,
        name,
        gates === 'sigmoid' ? gates : hardSigmoid,
        kind.endsWith('GRU') ? !config.reset_after : undefined,
      );
    } else if (kind === 'Embedding') recorded.masksPadding ||= Boolean(config.mask_zero);
    else if (kind === 'Dense') activations.push(activation(config.activation));
    else if (/^(Activation|ReLU|Softmax)$/.test(kind)) {
      if (activations.pop() !== 'linear') refuse('strayActivation');
      for (const key of ['max_value', 'negative_slope', 'threshold']) if (config[key]) refuseOption(key);
      activations.push(activation(config.activation ?? kind.toLowerCase()));
    } else if (/CRF|RandomField/i.test(kind)) {
      if ('learn_mode' in config) recorded.sign = 'minimise';
      if ('use_kernel' in config) recorded.sign = 'maximise';
      if ('learn_mode' in config || config.use_kernel) activations.push(activation(config.activation));
      if (typeof config.lr_multiplier === 'number') recorded.scale = config.lr_multiplier;
    } else if (!NO_EFFECT.test(kind)) {
      refuseUnsupported(kind, name);
      throw importProblems.error('unknownLayer', { name, kind });
    }
  }

  visit(model);
  return recorded;
}
