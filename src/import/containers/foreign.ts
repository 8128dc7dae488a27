import { refuseStandIn } from '../../model/safetensors.ts';
import { importProblems } from '../problems.ts';

/* eslint-disable no-control-regex */
const ARCHIVES = { RAR: /^Rar!/, '7-Zip': /^7z\xbc\xaf/, tar: /^.{257}ustar/s };
const DEPLOYED = { 'TensorFlow Lite': /^.{4}TFL3/s, GGUF: /^GGUF/ };
/** A GraphDef's first node: its name, then its operator. */
const FROZEN_GRAPH = /^\n.{1,5}\n.[ -~]+\x12.(Const|Placeholder\w*|VariableV2|VarHandleOp)[\x1a\x22\x2a]/s;
/** A LoDTensor: two versions and no levels, all zero; then the length of a description that opens with the type. */
const PADDLE_VARIABLE = /^\0{16}[^\0]\0{3}\x08.\x10/s;
/** The magic number of a list of NDArrays, and a reserved word. */
const MXNET = /^\x12\x01\0{14}/;

/** Throws, with what to do, for a file that people take for a checkpoint and that no reader opens. */
export function refuseForeign(bytes: Uint8Array): void {
  refuseStandIn(bytes);
  const opening = String.fromCharCode(...bytes.subarray(0, 400));
  const formatAmong = (signatures: Record<string, RegExp>): string | undefined =>
    Object.keys(signatures).find((format) => signatures[format]!.test(opening));
  if (FROZEN_GRAPH.test(opening)) throw importProblems.error('frozenGraph');
  if (PADDLE_VARIABLE.test(opening)) throw importProblems.error('paddleVariable');
  if (MXNET.test(opening)) throw importProblems.error('mxnet');
  const [archive, deployed] = [ARCHIVES, DEPLOYED].map(formatAmong);
  if (archive) throw importProblems.error('archive', { format: archive });
  if (deployed) throw importProblems.error('deployed', { format: deployed });
}
