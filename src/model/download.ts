import { messageOf } from '../errors.ts';
import { modelProblems } from './problems.ts';

/** Fetches a model file. `total` is 0 when the server does not say. */
export async function downloadModel(
  url: string | URL,
  onProgress?: (progress: { loaded: number; total: number }) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  let status: number | undefined;
  try {
    const response = await fetch(url);
    if (!response.ok) status = response.status;
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    // A compressed response's length counts other bytes than the ones that arrive here.
    const total = response.headers.has('content-encoding')
      ? 0
      : Number(response.headers.get('content-length'));
    let loaded = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        loaded += chunk.length;
        onProgress?.({ loaded, total });
        output.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  } catch (cause) {
    throw modelProblems.error('download', { url: String(url), status, cause: messageOf(cause) });
  }
}
