import { expose, type Endpoint, type Remote, transferHandlers, wrap } from 'comlink';
import { CodedError, problemOf, type Problem } from './errors.ts';

/** Serves `api` to the thread that started this worker. */
export function exposeApi(api: object, endpoint?: Endpoint): void {
  keepErrorCodes();
  expose(api, endpoint);
}

/** The calling side of `exposeApi`. */
export function connectTo<Api>(worker: Endpoint): Remote<Api> {
  keepErrorCodes();
  return wrap<Api>(worker);
}

interface Thrown {
  problem?: Problem;
  error?: unknown;
}

/** Comlink's own handler keeps only an error's name, message and stack. */
function keepErrorCodes(): void {
  transferHandlers.set('throw', {
    canHandle: transferHandlers.get('throw')!.canHandle,
    serialize: ({ value }: { value: unknown }): [Thrown, Transferable[]] => [
      value instanceof CodedError ? { problem: problemOf(value) } : { error: value },
      [],
    ],
    deserialize({ problem, error }: Thrown): never {
      throw problem ? new CodedError(problem) : error;
    },
  });
}

/** Resolves once the thread's other work has had a turn. A timer is slower, above all in a background tab. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}
