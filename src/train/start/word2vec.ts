import { problems } from '../problems.ts';

/** Starting vectors for characters, in the file's order, which is usually by frequency. */
export interface Embeddings {
  width: number;
  vectors: Map<string, Float32Array>; // [width] each
}

async function* linesOf(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string[]> {
  // Not fatal: word2vec itself cuts long words in the middle of a character.
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of chunks) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r?\n|\r(?=[^\n])/);
    rest = lines.pop()!;
    yield lines;
  }
  yield [rest];
}

/** Streams a word2vec or GloVe text file, which may be gigabytes of words, and keeps its single characters. */
export async function readWord2vec(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  name: string,
): Promise<Embeddings> {
  const vectors = new Map<string, Float32Array>();
  let width = 0;
  let number = 0;
  for await (const lines of linesOf(chunks)) {
    for (const line of lines) {
      number++;
      const [, token, values] = /^[ \t]*([^\s\uFFFD])[ \t]+(\S.*)$/su.exec(line) ?? [];
      const isHeader = !vectors.size && /^\s*\d+\s+\d+\s*$/.test(line);
      if (!token || !values || isHeader) continue;
      const vector = Float32Array.from(values.trim().split(/[ \t]+/), Number);
      if (!vector.every(Number.isFinite)) {
        throw problems.error('vectorNotNumbers', { token }, { file: name, line: number });
      }
      width ||= vector.length;
      if (vector.length !== width) {
        throw problems.error(
          'vectorLength',
          { token, expected: width, actual: vector.length },
          { file: name, line: number },
        );
      }
      if (!vectors.has(token)) vectors.set(token, vector);
    }
  }
  if (![...vectors.keys()].some((token) => /\p{Script=Han}/u.test(token))) {
    throw problems.error('noVectors', {}, { file: name });
  }
  return { width, vectors };
}
