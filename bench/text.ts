import { readFileSync } from 'node:fs';
import { decodeText } from '../src/formats/read/decode.ts';

/** A UTF-8 file, gzipped or not. */
export const readText = (path: string): string => decodeText(readFileSync(path), path);
