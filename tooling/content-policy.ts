import type { Plugin } from 'vite';

// Workers start from blobs, which is what makes them inherit this policy (see start-worker.ts).
const POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'", // CodeMirror writes its rules into a <style>; none can load from elsewhere
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Confines the built page to its own origin, on hosts that cannot set headers too. */
export function contentPolicy(): Plugin {
  return {
    name: 'content-policy',
    apply: 'build',
    transformIndexHtml: (html) =>
      html.replace(
        /<meta charset[^>]*>/,
        `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
      ),
  };
}
