import type { Problem } from '../../errors.ts';
import type { DenseActivation, GateActivation } from '../../model/model.ts';
import { unsupported } from '../problems.ts';
import type { Tensor } from '../tensor.ts';

export type Framework = 'mindspore' | 'tensorflow' | 'pytorch' | 'keras' | 'paddle' | 'onnx' | 'arrays';

/** What one file holds. */
export interface Contents {
  format: string;
  framework: Framework;
  tensors: Tensor[];
  /** Its Python or JSON values, among which may be a vocabulary, tags or a configuration. */
  values?: unknown;
  recorded?: Recorded;
  warnings?: Problem[];
}

/** What a file says of its network, beyond the weights. */
export interface Recorded {
  gateActivation?: GateActivation;
  kerasVersion?: string;
  merge?: 'sum' | 'average';
  /** One for each dense layer, in order. */
  activations?: (DenseActivation | 'softmax')[];
  /** An activation that the network holds, without saying where it is applied. */
  heldActivation?: DenseActivation;
  /** Whether a GRU with PyTorch's tensors resets before the recurrent product. */
  resetBefore?: boolean;
  sign?: 'maximise' | 'minimise';
  scale?: number;
  masksPadding?: boolean;
  inputLength?: number;
}

/** The bytes of a file that belongs with this one. Rejects if it is absent. */
export type Companion = (name: string) => Promise<Uint8Array>;

/** Every recurrent layer of a model has the same gates. `resetBefore` is for a GRU. */
export function recordGates(
  recorded: Recorded,
  layer: string,
  activation: GateActivation,
  resetBefore?: boolean,
): void {
  recorded.gateActivation ??= activation;
  recorded.resetBefore ??= resetBefore;
  if (
    recorded.gateActivation !== activation ||
    recorded.resetBefore !== (resetBefore ?? recorded.resetBefore)
  )
    throw unsupported(layer, 'mixedCells');
}
