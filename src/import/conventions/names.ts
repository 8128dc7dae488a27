import { type Unsupported, unsupported } from '../problems.ts';
import { sizeOf, type Tensor } from '../tensor.ts';

/** `bi-lstm/fw/kernel` is the leaf `kernel` in the scope `bi-lstm/fw/`. */
export function partsOf(name: string): { scope: string; leaf: string } {
  const cut = Math.max(name.lastIndexOf('/'), name.lastIndexOf('.')) + 1;
  return { scope: name.slice(0, cut), leaf: name.slice(cut) };
}

const collator = new Intl.Collator('en', { numeric: true });

/** Puts `dense/…` before `dense_2/…`, and that before `dense_10/…`. */
export function compareNames(a: string, b: string): number {
  return collator.compare(a.replace(/[./]/g, ' '), b.replace(/[./]/g, ' '));
}

const SLOTS = [
  /\/(Adam\w*|Adagrad|Adadelta\w*|RMSProp\w*|Momentum|Ftrl\w*|ExponentialMovingAverage|adam_[mv])$/, // TensorFlow 1
  /^(optimizer|optimizer_weights|metrics|keras_api)\/|\/\.OPTIMIZER_SLOT\/|\/optimizer\//, // TensorFlow 2 and Keras
  /^(moments?\d?|accum|stat|vhat|mean_square|mean_grad|adam_[mv]|exp_avg(_sq)?)\./, // MindSpore
  /_(moment\d?|velocity|beta\d_pow_acc)_\d+$/, // Paddle
];

/** An optimizer's slot, or a scalar such as a step count. */
export function isTrainingState({ name, shape }: Tensor): boolean {
  const isScalar =
    sizeOf(shape) === 1 && (shape.length === 0 || /step|power|rate|epoch|loss|scale/i.test(name));
  return isScalar || SLOTS.some((slot) => slot.test(name));
}

export const TRANSFORMER =
  /bert|ernie|electra|transformer|encoder[./]layers?[._]\d|pos(ition(al)?)?_(emb.*s\b|enc)/i;

const UNSUPPORTED: [RegExp, Unsupported][] = [
  [TRANSFORMER, 'transformer'],
  [
    /atten|attn|multi_?head|in_proj|(^|[._/])(att\d*|query|[qkv]_(proj|linear)|(w|linear|fc)_?[qkv]|[uw]_omega)([._/]|$)/i,
    'attention',
  ],
  [/layer_?norm|(^|[._/])(ln|norm)\d*([._/]|$)/i, 'layerNorm'],
  [/batch_?norm|(running|moving)_mean|(^|[._/])(bn\d*|gamma)([._/]|$)/i, 'normalisation'],
  [/(^|[._/])(conv|cnn|idcnn)/i, 'convolution'],
  [/highway/i, 'highway'],
  [/w_[ifo]_diag/i, 'peepholes'],
  [/weight_hr|weight_ho|cell\/projection/, 'projection'],
  [/coupled.*\/W_0$/i, 'coupledCell'],
  [/opaque_kernel/, 'packedWeights'],
  [
    /(^|[._/])([hc]_?0|(init(ial)?|start)_?(state|hidden|cell|[hc])|(hidden|cell|state|[hc])_?init)(_\w+)?$/i,
    'initialState',
  ],
];

/** Throws if the name of a tensor, a layer or an operator implies something that no backend runs. */
export function refuseUnsupported(name: string, shownAs = name): void {
  const layer = UNSUPPORTED.find(([pattern]) => pattern.test(name))?.[1];
  if (layer) throw unsupported(shownAs, layer);
}
