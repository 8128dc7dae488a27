import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished, vi } from 'vitest';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A browser for one test, through the W3C protocol. Playwright drives only its own builds of Firefox and WebKit. */
export async function startBrowser([command, ...args]: string[], capabilities: object, env = process.env) {
  const port = await freePort();
  const driver = spawn(command, [...args, `--port=${port}`], { env, stdio: 'ignore', detached: true });
  onTestFinished(() => void process.kill(-driver.pid));

  async function send(path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await vi.waitFor(() => send('/status'), 60_000);
  const { sessionId } = await send('/session', { capabilities: { alwaysMatch: capabilities } });
  const call = (path: string, body: object = {}) => send(`/session/${sessionId}/${path}`, body);
  await call('window/rect', { width: 1366, height: 900 });
  await call('timeouts', { implicit: 60_000 });

  return {
    open: (url: string) => call('url', { url }),
    evaluate: (script: (...args) => unknown, ...args: unknown[]) =>
      call('execute/sync', { script: `return (${script})(...arguments)`, args }),
    async click(selector: string) {
      const [id] = Object.values(await call('element', { using: 'css selector', value: selector }));
      await call(`element/${id}/click`);
    },
    /** Holds the keys down together. */
    press: (...keys: string[]) =>
      call('actions', {
        actions: [
          {
            type: 'key',
            id: 'keys',
            actions: ['keyDown', 'keyUp'].flatMap((type) => keys.map((value) => ({ type, value }))),
          },
        ],
      }),
  };
}
