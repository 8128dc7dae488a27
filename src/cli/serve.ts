import { type Command, InvalidArgumentError } from 'commander';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';

const DEFAULT_PORT = 4173;

export function register(program: Command): void {
  program
    .command('serve')
    .description('serve the page on this machine only')
    .option('--port <n>', 'the port; 0 takes any free one', parsePort, DEFAULT_PORT)
    .action(({ port }: { port: number }) => serve(port));
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('Expected 0 to 65535.');
  return Number(text);
}

/** sirv throws on a range that runs backwards, and misreads every form but `from-` and `from-to`. */
function isUsable(range = 'bytes=0-'): boolean {
  const [, from, to] = /^bytes=(\d{1,15})-(\d{0,15})$/.exec(range) ?? [];
  return from !== undefined && (!to || Number(from) <= Number(to));
}

async function serve(port: number): Promise<void> {
  const page = join(fileURLToPath(import.meta.url), '../../page'); // from dist/lib/cli.js
  const files = sirv(page, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (isUsable(request.headers.range)) files(request, response);
    else response.writeHead(416).end();
  }).listen(port, '127.0.0.1');
  await once(server, 'listening').catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === 'EADDRINUSE'
      ? new Error(
          `Port ${port} is in use. If Zhuanming holds it, it is at http://127.0.0.1:${port}/ already. ` +
            "--port chooses another, but a browser keeps each port's storage apart, so your documents and models will not be there.",
        )
      : cause;
  });
  console.log(`Zhuanming is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
}
