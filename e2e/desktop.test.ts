// Drives the real window under Xvfb, and reads its pixels off the screen.
import { execFile } from "node:child_process";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { PNG } from "pngjs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { blue, marked, picture, red, repo, Store } from "./fixture";
import { startMinIO } from "./minio";
import { binary, firstLine, newFolder, run, start, stop } from "./programs";

let display: string;

beforeAll(async () => {
  const server = await start("Xvfb", ["-displayfd", "3", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"], { stdio: ["ignore", "ignore", "ignore", "pipe"] });
  display = `:${await firstLine(server.stdio[3] as Readable)}`;
});

async function onScreen(command: string, ...args: string[]): Promise<Buffer> {
  const { stdout } = await promisify(execFile)(command, args, { env: { ...process.env, DISPLAY: display }, encoding: "buffer", maxBuffer: 1 << 26 });
  return stdout;
}

async function pixelsOnScreen([r, g, b]: number[]): Promise<number> {
  const { data } = PNG.sync.read(await onScreen("import", "-window", "root", "png24:-"));
  let count = 0;
  for (let i = 0; i < data.length; i += 4) if (data[i] === r && data[i + 1] === g && data[i + 2] === b) count++;
  return count;
}

async function openWindow(args: string[], env = {}): Promise<void> {
  const home = newFolder();
  const session = { DISPLAY: display, GDK_BACKEND: "x11", GDK_SCALE: "1", HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, NO_AT_BRIDGE: "1" };
  const app = await start(binary("onionskin-desktop"), args, { env: { ...session, ...env } });
  onTestFinished(() => stop(app));
}

test("the window marks exactly the pixels that the CLI counts", async () => {
  const store = new Store();
  store.build("before", [{ id: "card", png: picture(400, 300, [40, 40, 90, 30, red]) }]);
  store.build("after", [{ id: "card", png: picture(400, 300, [47, 44, 90, 30, blue]) }]);
  const { shots } = JSON.parse(await run("onionskin", ["compare", "before", "after", "--json", "--store", store.folder, "--repo", repo], { code: 1 }));
  expect(shots[0].changedPixels).toBeGreaterThan(3000);

  await openWindow([store.folder, `?r=${repo}&a=before&b=after&mode=overlay`]);
  await expect.poll(() => pixelsOnScreen(marked), { interval: 500 }).toBe(shots[0].changedPixels);
});

test("the start screen opens a private bucket", async () => {
  const { env } = await startMinIO();
  await run("onionskin", ["publish", "--store", "s3://shots/ui"], { env });
  await openWindow([], env);
  const title = async (name: string) => (await onScreen("xdotool", "search", "--onlyvisible", "--name", name)).toString().trim();
  await expect.poll(() => title("^Open a store")).toBeTruthy();

  // With no window manager, the keyboard goes to the window under the pointer.
  await onScreen("xdotool", "mousemove", "100", "400", "type", "s3://shots/ui");
  await onScreen("xdotool", "key", "Return");
  await expect.poll(() => title("^Repositories")).toBeTruthy();
});
