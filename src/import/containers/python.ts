import { damaged } from '../problems.ts';

/** A pickled class, function, call or object, kept as plain data. */
export class Instance {
  /** Such as `torch.nn.modules.rnn.LSTM`. */
  readonly type: string;
  readonly args: unknown[];
  state: unknown;
  readonly items: unknown[] = [];
  readonly entries = new Map<unknown, unknown>();

  constructor(type: string, args: unknown[] = []) {
    this.type = type;
    this.args = args;
  }

  /** The type without its module, which differs between releases. */
  get name(): string {
    return this.type.slice(this.type.lastIndexOf('.') + 1);
  }

  attribute(name: string): unknown {
    return this.state instanceof Map ? this.state.get(name) : undefined;
  }
}

/** What calling `callee` would give, for the few built-in containers; an inert record for all else. */
export function construct(callee: unknown, args: unknown): unknown {
  if (!(callee instanceof Instance) || !Array.isArray(args)) throw damaged('its pickle calls a plain value');
  const [first, , third] = args as unknown[];
  switch (callee.type.replace(/^(__builtin__|builtins|collections)\./, '')) {
    case 'dict':
    case 'OrderedDict':
    case 'defaultdict':
    case 'Counter':
      return first instanceof Map ? first : new Map(pairsIn(first));
    case 'set':
    case 'frozenset':
      return Array.isArray(first) ? first : [];
    case '_codecs.encode': // how protocols below 3 write bytes; each string is converted once
      args[0] = typeof first === 'string' ? latin1Bytes(first) : first;
      return args[0];
    case 'copy_reg._reconstructor':
    case 'copyreg._reconstructor':
      return new Instance(first instanceof Instance ? first.type : '', [third]);
    default:
      return new Instance(callee.type, args);
  }
}

function pairsIn(value: unknown): [unknown, unknown][] {
  // Taken out of the list, so that a hostile pickle cannot have one list copied over and over.
  return Array.isArray(value)
    ? (value.splice(0).filter((pair) => Array.isArray(pair)) as [unknown, unknown][])
    : [];
}

export function latin1Bytes(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Not TextDecoder, whose "latin1" is Windows-1252. */
export function latin1Text(bytes: Uint8Array): string {
  return new TextDecoder('utf-16le').decode(new Uint16Array(bytes));
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\\': '\\', "'": "'", '"': '"' };

export function unescapePython(text: string): string {
  return text.replace(
    /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g,
    (whole, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
  );
}
