// A published folder behind a plain file server.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Store } from "./fixture";
import { run } from "./programs";

const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Publishes a store, serves it under a sub-path until the test ends, and returns its URL. */
export async function publish(store: Store, headersFor: (key: string) => object = () => ({})): Promise<string> {
  await run("onionskin", ["publish", "--store", store.folder]);
  return serve(store.folder, headersFor);
}

/** Serves any folder in the same way. */
export async function serve(folder: string, headersFor: (key: string) => object = () => ({})): Promise<string> {
  const server = createServer((request, response) => {
    const key = new URL(request.url!, "http://localhost").pathname.replace("/any/sub%20path/", "") || "index.html";
    try {
      const data = readFileSync(join(folder, key));
      response.writeHead(200, { "Content-Type": types[extname(key)] ?? "application/octet-stream", ...headersFor(key) }).end(data);
    } catch {
      response.writeHead(404).end();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/any/sub%20path/`;
}
