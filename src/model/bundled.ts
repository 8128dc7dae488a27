// Literal URLs, so that an app's bundler finds the files and copies them.
export const BUNDLED_MODELS = {
  ner: (): URL => new URL('../../public/models/ner.safetensors', import.meta.url),
  words: (): URL => new URL('../../public/models/words.safetensors', import.meta.url),
};

export type BundledName = keyof typeof BUNDLED_MODELS;

/** A bundled model's name, a URL (or a path, in Node), or a file's bytes. */
export type ModelSource = BundledName | (string & {}) | URL | Uint8Array | ArrayBuffer;
