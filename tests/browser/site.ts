import { readFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const DIST = join(import.meta.dirname, "../../dist");
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * A bare file server over dist/, so every test also shows that the site works under a sub-path.
 * `intercept` returns true for a request that it has taken over.
 */
export async function serveSite(intercept = (_response: ServerResponse) => false) {
  const server = createServer(async (request, response) => {
    if (intercept(response)) return;
    const path = new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = await readFile(join(DIST, path)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" });
    response.end(body ?? "Not found");
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    site: `http://127.0.0.1:${(server.address() as AddressInfo).port}/site/`,
    close: () => server.close().closeAllConnections(),
  };
}
