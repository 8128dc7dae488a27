import { createHash } from 'node:crypto';
import type { Plugin } from 'vite';
import { BROWSER_CHECK } from './browser-check.ts';

// Workers start from blobs, which is what makes them inherit this policy .
const POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'", // CodeMirror writes its rules into a <style>; none can load from elsewhere
  `script-src 'self' 'wasm-unsafe-eval' 'sha256-${createHash('sha256').update(BROWSER_CHECK).digest('base64')}'`,
  "worker-src 'self' blob:",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Confines the built page to its own origin, on hosts that cannot set headers too. Adds its one inline script. */
export function contentPolicy(): Plugin {
  return {
    name: 'content-policy',
    apply: 'build',
    transformIndexHtml: (html) =>
      html
        .replace(
          /<meta charset[^>]*>/,
          `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
        )
        .replace('</body>', () => `<script>${BROWSER_CHECK}</script></body>`),
  };
}
