import type { Remote } from 'comlink';
import { connectTo } from '../../workers.ts';
import { defineMessages } from '../i18n/index.ts';

const messages = defineMessages({
  en: { crashed: (cause = 'its script could not be loaded') => `The worker crashed: ${cause}.` },
  zh: { crashed: (cause?: string) => `后台线程${cause ? '崩溃' : '的脚本无法加载'}，请刷新页面。` },
});

/** The worker crashed or was ended before it answered. */
export class WorkerEndedError extends Error {}

const loaders = new Map<string, string>();

/** Only a worker that starts from a blob inherits the page's Content-Security-Policy. */
function loaderOf(url: string): string {
  if (!loaders.has(url)) {
    const source = `import ${JSON.stringify(new URL(url, document.baseURI))};`;
    loaders.set(url, URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  }
  return loaders.get(url)!;
}

/** A module worker, from `import url from './worker.ts?worker&url'`. Its calls settle even if it dies. */
export class Connection<Api> {
  ended: WorkerEndedError | undefined;

  private readonly worker: Worker;
  private readonly remote: Remote<Api>;
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(url: string) {
    this.worker = new Worker(loaderOf(url), { type: 'module' });
    this.remote = connectTo<Api>(this.worker);
    this.worker.addEventListener('error', (event) => {
      event.preventDefault();
      this.end(messages.current().crashed(event.message));
    });
  }

  call<T>(job: (remote: Remote<Api>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.waiting.add(reject);
      job(this.remote)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  end(cause = 'The worker was ended.'): void {
    this.ended ??= new WorkerEndedError(cause);
    this.worker.terminate();
    for (const reject of this.waiting) reject(this.ended);
    this.waiting.clear();
  }
}
