import { damaged, unreadable } from '../problems.ts';
import { alignInPlace, type Cursor, textOf } from './cursor.ts';
import { construct, Instance, latin1Bytes, latin1Text, unescapePython } from './python.ts';

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/**
 * Reads one pickle of protocol 0 to 5, and runs nothing: dicts become Maps; lists, tuples and sets become
 * arrays; and any other class or call becomes an inert Instance. Opcodes are named as in `pickletools`.
 */
export function readPickle(cursor: Cursor, onPersistentId?: (id: Instance) => void): unknown {
  let stack: unknown[] = [];
  const marks: unknown[][] = [];
  const memo = new Map<number, unknown>();

  const push = (value: unknown): number => stack.push(value);
  const line = (): string => latin1Text(cursor.until(10));
  const sized = (width: number): Uint8Array => cursor.take(cursor.uint(width));
  const call = (callee: unknown, args: unknown): number => push(construct(callee, args));
  function take(count: number): unknown[] {
    if (stack.length < count) throw damaged('its pickle takes from an empty stack');
    return stack.splice(stack.length - count);
  }
  function top(): unknown {
    return stack.at(-1);
  }
  function sinceMark(): unknown[] {
    if (marks.length === 0) throw damaged('its pickle lacks a mark');
    const items = stack;
    stack = marks.pop()!;
    return items;
  }
  function recall(key: number): void {
    if (!memo.has(key)) throw damaged('its pickle refers to nothing');
    push(memo.get(key));
  }
  function append(items: unknown[]): void {
    const target = top();
    const list = target instanceof Instance ? target.items : target;
    if (!Array.isArray(list)) throw damaged('its pickle appends to something that is no list');
    for (const item of items) list.push(item);
  }
  function assign(items: unknown[], target = top()): void {
    const dict = target instanceof Instance ? target.entries : target;
    if (!(dict instanceof Map)) throw damaged('its pickle assigns to something that is no dict');
    for (let i = 0; i + 1 < items.length; i += 2) dict.set(items[i], items[i + 1]);
  }
  function build([state]: unknown[]): void {
    const target = top();
    if (target instanceof Instance) target.state = state;
  }
  /** PyTorch's ids are ("storage", type, key, …), or in its legacy format ("module", class, …). */
  function persistent(id: unknown): unknown {
    const instance = new Instance('persistent', Array.isArray(id) ? id : [id]);
    if (instance.args[0] === 'module') return instance.args[1];
    onPersistentId?.(instance);
    return instance;
  }

  // prettier-ignore
  const opcodes: Record<string, () => unknown> = {
    '\x80': /* PROTO */ () => cursor.skip(1),
    '\x95': /* FRAME */ () => cursor.skip(8),
    '(': /* MARK */ () => (marks.push(stack), (stack = [])),
    '0': /* POP */ () => (stack.length ? take(1) : sinceMark()),
    '1': /* POP_MARK */ sinceMark,
    '2': /* DUP */ () => push(top()),
    'p': /* PUT */ () => memo.set(Number(line()), top()),
    'q': /* BINPUT */ () => memo.set(cursor.uint(1), top()),
    'r': /* LONG_BINPUT */ () => memo.set(cursor.uint(4), top()),
    '\x94': /* MEMOIZE */ () => memo.set(memo.size, top()),
    'g': /* GET */ () => recall(Number(line())),
    'h': /* BINGET */ () => recall(cursor.uint(1)),
    'j': /* LONG_BINGET */ () => recall(cursor.uint(4)),

    'N': /* NONE */ () => push(null),
    '\x88': /* NEWTRUE */ () => push(true),
    '\x89': /* NEWFALSE */ () => push(false),
    'I': /* INT */ () => push(integerOrBoolean(line())),
    'L': /* LONG */ () => push(parseInt(line(), 10)),
    'J': /* BININT */ () => push(cursor.uint(4) | 0),
    'K': /* BININT1 */ () => push(cursor.uint(1)),
    'M': /* BININT2 */ () => push(cursor.uint(2)),
    '\x8a': /* LONG1 */ () => push(signed(sized(1))),
    '\x8b': /* LONG4 */ () => push(signed(sized(4))),
    'F': /* FLOAT */ () => push(Number(line().replace('inf', 'Infinity'))),
    'G': /* BINFLOAT */ () => push(new DataView(new Uint8Array(cursor.take(8)).buffer).getFloat64(0)),

    'V': /* UNICODE */ () => push(unescapePython(line())),
    '\x8c': /* SHORT_BINUNICODE */ () => push(textOf(sized(1))),
    'X': /* BINUNICODE */ () => push(textOf(sized(4))),
    '\x8d': /* BINUNICODE8 */ () => push(textOf(sized(8))),
    'S': /* STRING */ () => push(python2String(latin1Bytes(unescapePython(line().trimEnd().slice(1, -1))))),
    'U': /* SHORT_BINSTRING */ () => push(python2String(sized(1))),
    'T': /* BINSTRING */ () => push(python2String(sized(4))),
    'C': /* SHORT_BINBYTES */ () => push(sized(1)),
    'B': /* BINBYTES */ () => push(alignInPlace(sized(4))),
    '\x8e': /* BINBYTES8 */ () => push(alignInPlace(sized(8))),
    '\x96': /* BYTEARRAY8 */ () => push(alignInPlace(sized(8))),

    ')': /* EMPTY_TUPLE */ () => push([]),
    ']': /* EMPTY_LIST */ () => push([]),
    '\x8f': /* EMPTY_SET */ () => push([]),
    '\x85': /* TUPLE1 */ () => push(take(1)),
    '\x86': /* TUPLE2 */ () => push(take(2)),
    '\x87': /* TUPLE3 */ () => push(take(3)),
    't': /* TUPLE */ () => push(sinceMark()),
    'l': /* LIST */ () => push(sinceMark()),
    '\x91': /* FROZENSET */ () => push(sinceMark()),
    'a': /* APPEND */ () => append(take(1)),
    'e': /* APPENDS */ () => append(sinceMark()),
    '\x90': /* ADDITEMS */ () => append(sinceMark()),
    '}': /* EMPTY_DICT */ () => push(new Map()),
    'd': /* DICT */ () => { const items = sinceMark(); push(new Map()); assign(items); },
    's': /* SETITEM */ () => assign(take(2)),
    'u': /* SETITEMS */ () => assign(sinceMark()),

    'c': /* GLOBAL */ () => push(new Instance(`${line()}.${line()}`)),
    '\x93': /* STACK_GLOBAL */ () => push(new Instance(take(2).filter((part) => typeof part === 'string').join('.'))),
    'R': /* REDUCE */ () => { const [callee, args] = take(2); call(callee, args); },
    '\x81': /* NEWOBJ */ () => { const [callee, args] = take(2); call(callee, args); },
    '\x92': /* NEWOBJ_EX */ () => { const [callee, args] = take(3); call(callee, args); },
    'i': /* INST */ () => call(new Instance(`${line()}.${line()}`), sinceMark()),
    'o': /* OBJ */ () => { const [callee, ...args] = sinceMark(); call(callee, args); },
    'b': /* BUILD */ () => build(take(1)),
    'P': /* PERSID */ () => push(persistent([line()])),
    'Q': /* BINPERSID */ () => push(persistent(take(1)[0])),
  };

  for (;;) {
    const code = cursor.uint(1);
    if (code === 0x2e /* STOP */) return take(1)[0];
    const run = opcodes[String.fromCharCode(code)];
    if (code === 0x97) throw unreadable('pickleBuffers');
    if (!run) throw damaged(`its pickle has the unknown opcode ${code} at byte ${cursor.at - 1}`);
    run();
  }
}

function integerOrBoolean(text: string): number | boolean {
  return /^0[01]$/.test(text) ? text === '01' : Number(text);
}

function signed(bytes: Uint8Array): number {
  return bytes.reduceRight((value, byte) => value * 256 + byte, (bytes.at(-1) ?? 0) > 127 ? -1 : 0);
}

/** Python 2 has one type for both text and an array's bytes. */
function python2String(bytes: Uint8Array): string | Uint8Array {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return bytes;
  }
}
