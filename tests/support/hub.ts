import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll } from "vitest";
import { CLI } from "./cli.ts";

/** Runs `knowngood serve` on a free port: the built worker in workerd, with D1 and R2 on disk. */
export async function serve(data: string, env: Record<string, string> = {}) {
  const server = execa(process.execPath, [CLI, "serve", "--port", "0", "--data", data, "--json"], {
    reject: false,
    env,
  });
  const failed = server.then(({ stderr }) => [JSON.stringify({ stderr })]);
  const { url, stderr } = JSON.parse(String((await Promise.race([once(server.stdout, "data"), failed]))[0]));
  if (!url) throw new Error(`The hub did not start: ${stderr}`);
  return {
    url: url as string,
    data,
    get: async (path: string) => JSON.parse(await (await fetch(`${url}/api/v1${path}`)).text()),
    post: (body: string | Uint8Array | object, headers: Record<string, string> = {}) =>
      fetch(`${url}/api/v1/bundles`, {
        method: "POST",
        headers,
        body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      }),
    async stop() {
      server.kill();
      return server;
    },
  };
}

export type TestHub = Awaited<ReturnType<typeof serve>>;

/** A hub for the tests of one file or block. */
export function useHub(env: Record<string, string> = {}): TestHub {
  const hub = {} as TestHub;
  beforeAll(async () => {
    Object.assign(hub, await serve(mkdtempSync(join(tmpdir(), "knowngood-hub-")), env));
  });
  afterAll(async () => {
    await hub.stop();
    rmSync(hub.data, { recursive: true, force: true });
  });
  return hub;
}
