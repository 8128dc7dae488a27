import type { DenseActivation } from '../../model/model.ts';
import { damaged } from '../problems.ts';
import type { Tensor } from '../tensor.ts';
import type { Recorded } from './contents.ts';
import { textOf } from './cursor.ts';
import { NdArray } from './ndarray.ts';
import { Instance } from './python.ts';

/** The tensors in an object graph, and the rest of it as plain Maps, arrays and scalars. */
export interface Unpacked {
  tensors: Tensor[];
  values: unknown;
  recorded: Recorded;
}

const MAX_DEPTH = 48;
const MAX_NAME = 1000;
const MODULE_PARTS = new Set(['_parameters', '_buffers', '_modules']);
const SKIPPED = /^(optim|optimi[sz]er|opt$|(lr_)?scheduler|scaler|rng_state|StructuredToParameterName@@)/i;
const ACTIVATIONS = new Map<string, DenseActivation>([
  ['torch.nn.modules.activation.Tanh', 'tanh'],
  ['torch.nn.modules.activation.ReLU', 'relu'],
  ['torch.nn.modules.activation.Sigmoid', 'sigmoid'],
]);

/** Walks unpickled objects, and names each tensor by its path, as `state_dict` would. */
export function unpack(
  root: unknown,
  torchTensor?: (instance: Instance, name: string) => Tensor | undefined,
): Unpacked {
  const tensors: Tensor[] = [];
  const recorded: Recorded = {};
  const seen = new Map<unknown, unknown>();

  function visit(value: unknown, path: string, depth: number): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Uint8Array) return value.length < MAX_NAME ? textOf(value) : undefined;
    if (depth > MAX_DEPTH || path.length > MAX_NAME) return undefined;
    if (!seen.has(value)) {
      seen.set(value, undefined); // ends a cycle
      seen.set(value, convert(value, path, depth + 1));
    }
    return seen.get(value);
  }

  function convert(value: object, path: string, depth: number): unknown {
    const child = (item: unknown, key: unknown): unknown => {
      if (typeof item !== 'object') return item;
      const name = typeof key === 'string' || typeof key === 'number' ? String(key) : '';
      const inner = MODULE_PARTS.has(name) ? path : path ? `${path}.${name}` : name;
      return SKIPPED.test(name) ? undefined : visit(item, inner, depth);
    };
    if (Array.isArray(value)) return value.map(child);
    if (value instanceof Map) {
      return new Map([...value].map(([key, item]) => [visit(key, path, depth), child(item, key)]));
    }
    if (value instanceof NdArray) {
      const tensor = value.shape.length > 0 ? value.tensor(path) : undefined;
      if (tensor) return void tensors.push(tensor);
      return visit(value.shape.length > 0 ? value.elements() : value.elements()[0], path, depth);
    }
    if (!(value instanceof Instance)) throw damaged('it holds an unknown kind of object');

    const tensor = torchTensor?.(value, path);
    if (tensor) return void tensors.push(tensor);
    recorded.heldActivation ??= ACTIVATIONS.get(value.type);
    if (value.name === 'Series') return seriesOf(value, (part) => visit(part, path, depth));
    return visit(NdArray.unpickle(value) ?? partsOf(value), path, depth);
  }

  return { tensors, values: visit(root, '', 0), recorded };
}

function partsOf(instance: Instance): unknown {
  if (instance.entries.size > 0) return instance.entries;
  if (instance.items.length > 0) return instance.items;
  if (!(instance.state instanceof Map)) return instance.state ?? instance.args;
  if (!instance.state.has('_modules')) return instance.state;

  // A module's other tensors are caches and states, but `Parameter(…).to(device)` can leave its CRF there.
  const isTensor = (value: unknown): boolean => value instanceof Instance && value.type.startsWith('torch.');
  const keep = ([key, value]: [unknown, unknown]): boolean =>
    typeof key === 'string' &&
    (key.startsWith('_') ? MODULE_PARTS.has(key) : /trans/.test(key) || ![value].flat().some(isTensor));
  return new Map([...instance.state].filter(keep));
}

/** A pandas Series as a dict. Its block manager's state starts with its axes and its blocks' values. */
function seriesOf(series: Instance, plain: (value: unknown) => unknown): Map<unknown, unknown> | undefined {
  const manager = series.attribute('_mgr') ?? series.attribute('_data');
  if (!(manager instanceof Instance) || !Array.isArray(manager.state)) return undefined;
  const [index, block] = manager.state.map((part: unknown): unknown =>
    Array.isArray(part) ? part[0] : part,
  );
  // pandas 3 wraps strings in an array of its own, whose state is (dtype, ndarray).
  const unwrapped = (array: unknown): unknown =>
    plain(
      array instanceof Instance && array.type.startsWith('pandas.') && Array.isArray(array.state)
        ? array.state[1]
        : array,
    );
  const axis = index instanceof Instance ? index.args[1] : undefined;
  const values = unwrapped(block);
  if (!(axis instanceof Map) || !Array.isArray(values)) return undefined;
  const keys = unwrapped(axis.get('data'));
  const keyAt = (i: number): unknown =>
    Array.isArray(keys) ? keys[i] : axis.get('start') + i * axis.get('step');
  return new Map(values.map((value, i) => [keyAt(i), value]));
}
