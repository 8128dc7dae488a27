import { readKerasConfig } from '../conventions/keras-config.ts';
import { compareNames } from '../conventions/names.ts';
import type { Tensor } from '../tensor.ts';
import type { Contents } from './contents.ts';
import { textOf } from './cursor.ts';
import { type Hdf5, readHdf5 } from './hdf5.ts';
import type { ZipEntry } from './zip.ts';

/** A whole model or its weights, as `.h5` or `.weights.h5`. */
export function readKerasH5(bytes: Uint8Array): Contents {
  const file = readHdf5(bytes);
  const attribute = (name: string): string | undefined => file.attributes.get('')?.get(name)?.[0];
  return contentsOf('Keras HDF5', file, attribute('model_config'), attribute('keras_version'));
}

/** A `.keras` archive. */
export function readKerasZip(entries: ZipEntry[], weights: ZipEntry): Contents {
  const [config, metadata] = ['config.json', 'metadata.json'].map((name) => {
    const entry = entries.find((entry) => entry.name === name);
    return entry && textOf(entry.read());
  });
  const version = /"keras_version": *"([^"]*)"/.exec(metadata ?? '')?.[1];
  return contentsOf('Keras', readHdf5(weights.read()), config, version);
}

function contentsOf(format: string, file: Hdf5, config?: string, kerasVersion?: string): Contents {
  const recorded = config ? readKerasConfig(JSON.parse(config), kerasVersion) : {};
  const tensors = inLayerOrder(file).map((tensor) => ({ ...tensor, name: plainName(tensor, file.datasets) }));
  return { format, framework: 'keras', tensors, recorded: { kerasVersion, ...recorded } };
}

/** HDF5 lists groups alphabetically; `layer_names` has the order in which they run. */
function inLayerOrder({ datasets, attributes }: Hdf5): Tensor[] {
  const layers = (attributes.get('model_weights') ?? attributes.get(''))?.get('layer_names') ?? [];
  const place = ({ name }: Tensor): number =>
    layers.indexOf(name.replace(/^model_weights\//, '').split('/')[0]!);
  return datasets.toSorted((a, b) => place(a) - place(b) || compareNames(a.name, b.name));
}

/** `model_weights/dense/dense/kernel:0` and `layers/dense/vars/0` both become `dense/kernel`. */
function plainName({ name, shape }: Tensor, all: Tensor[]): string {
  const path = name
    .replaceAll('\\', '/')
    .replace(/^(model_weights|layers|_layer_checkpoint_dependencies)\/|:\d+$/g, '')
    .replace(/^([^/]+)\/\1(_\d+)?\//, '$1/');
  const [, layer, index] = /^(.*)\/vars\/(\d+)$/.exec(path) ?? [];
  if (layer === undefined) return path;

  // These files number a layer's variables in the order in which it made them.
  const siblings = all.filter((other) => other.name.startsWith(name.replace(/\d+$/, ''))).length;
  let roles = ['kernel', 'bias'];
  if (/cell$/.test(layer)) roles = ['kernel', 'recurrent_kernel', 'bias'];
  else if (/embed/.test(layer) && siblings === 1) roles = ['embeddings'];
  else if (/(crf|random_field)[_\d]*$/.test(layer) && siblings % 2 === 1 && siblings <= 3) {
    roles = ['chain_kernel', 'left_boundary', 'right_boundary'];
  } else if (index === '0' && shape.length === 1) roles = ['gamma'];
  return `${layer}/${roles[Number(index)] ?? index}`;
}
