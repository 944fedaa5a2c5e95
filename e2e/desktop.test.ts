// Drives the real window under Xvfb, and reads its pixels off the screen.
import { type ChildProcess, execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

/** Leaves out the bottom bar, whose legend has the overlay's colours. */
async function pixelsOnScreen([r, g, b]: number[]): Promise<number> {
  const { data } = PNG.sync.read(await onScreen("import", "-window", "root", "-crop", "1400x800+0+0", "png24:-"));
  let count = 0;
  for (let i = 0; i < data.length; i += 4) if (data[i] === r && data[i + 1] === g && data[i + 2] === b) count++;
  return count;
}

/** The app gets a home of its own and no message bus, so the developer's settings and keychain are out of reach. */
async function openWindow(args: string[], env = {}, home = newFolder()): Promise<ChildProcess> {
  const screen = { DISPLAY: display, GDK_BACKEND: "x11", GDK_SCALE: "1", NO_AT_BRIDGE: "1", DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus` };
  const folders = { HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home };
  const app = await start(binary("onionskin-desktop"), args, { env: { ...screen, ...folders, ...env } });
  onTestFinished(() => stop(app));
  return app;
}

async function xdotool(...args: string[]): Promise<string> {
  return (await onScreen("xdotool", ...args)).toString().trim();
}

/** Waits for a window's title, and returns its id. */
async function windowNamed(title: string): Promise<string> {
  const find = () => xdotool("search", "--onlyvisible", "--name", `^${title}`);
  await expect.poll(find).toBeTruthy();
  // With no window manager, the keyboard goes to the window under the pointer.
  await xdotool("mousemove", "700", "60");
  return find();
}

async function enter(text: string): Promise<void> {
  await xdotool("type", text);
  await xdotool("key", "Return");
}

async function quit(app: ChildProcess): Promise<void> {
  await xdotool("key", "ctrl+q");
  await expect.poll(() => app.exitCode).toBe(0);
}

function folderWith(name: string, data: string | Buffer): string {
  const folder = newFolder();
  writeFileSync(join(folder, name), data);
  return folder;
}

test("the window marks exactly the pixels that the CLI counts", async () => {
  const store = new Store();
  store.build("before", [{ id: "card", png: picture(400, 300, [40, 40, 90, 30, red]) }]);
  store.build("after", [{ id: "card", png: picture(400, 300, [47, 44, 90, 30, blue]) }]);
  const { shots } = JSON.parse(await run("onionskin", ["compare", "before", "after", "--json", "--store", store.folder, "--repo", repo], { code: 1 }));
  expect(shots[0].changedPixels).toBeGreaterThan(3000);

  await openWindow([store.folder, `?r=${repo}&a=before&b=after&mode=overlay&outlines=off`]);
  await expect.poll(() => pixelsOnScreen(marked), { interval: 500 }).toBe(shots[0].changedPixels);
});

test("the start screen opens a private bucket", async () => {
  const { env } = await startMinIO();
  await run("onionskin", ["capture", folderWith("card.png", picture(40, 30)), "--store", "s3://shots/ui", "--repo", repo], { env });
  await openWindow([], env);
  await windowNamed("Open a store");
  await enter("s3://shots/ui");
  await windowNamed("Repositories");
});

test("a saved connection opens its viewer's links after a restart, and an approval reaches the bucket", async () => {
  const { endpoint, env } = await startMinIO();
  const where = ["--store", "s3://shots/ui", "--repo", repo];
  for (const [label, colour] of Object.entries({ before: red, after: blue })) {
    await run("onionskin", ["capture", folderWith("card.png", picture(400, 300, [40, 40, 90, 30, colour])), "--label", label, "--branch", label, ...where], { env });
  }
  const home = newFolder();
  mkdirSync(join(home, ".aws"));
  writeFileSync(join(home, ".aws/credentials"), `[team]\naws_access_key_id=${env.AWS_ACCESS_KEY_ID}\naws_secret_access_key=${env.AWS_SECRET_ACCESS_KEY}\n`);
  const withoutKeys = { AWS_ENDPOINT_URL: endpoint };
  const viewer = `${endpoint}/published`;

  const first = await openWindow([], withoutKeys, home);
  await windowNamed("Open a store");
  await xdotool("key", "ctrl+n");
  await windowNamed("New connection");
  await xdotool("type", `s3://shots/ui\tTeam\t${endpoint}`);
  // Past the region, the path style and "Environment" to "AWS profile", then on to the viewer's address.
  await xdotool("key", "Tab", "Tab", "Tab", "Tab", "space", "Tab", "Tab", "Tab");
  await enter(`${viewer}`);
  await windowNamed("Repositories");
  await quit(first);
  const settings = readFileSync(join(home, "onionskin/desktop.json"), "utf8");
  expect(JSON.parse(settings).connections).toMatchObject([{ name: "Team", location: "s3://shots/ui", endpoint, profile: "team", viewer }]);
  expect(settings).not.toContain(env.AWS_SECRET_ACCESS_KEY);

  await openWindow([], withoutKeys, home);
  await windowNamed("Open a store");
  await enter(`${viewer}/index.html?r=${repo}&a=before&b=after&mode=overlay&outlines=off`);
  await expect.poll(() => pixelsOnScreen(marked), { interval: 500 }).toBe(90 * 30);
  expect(readdirSync(join(home, "onionskin/blobs"))).toHaveLength(2);

  await xdotool("key", "y");
  await expect.poll(async () => JSON.parse(await run("onionskin", ["compare", "before", "after", "--json", ...where], { env })).shots, { interval: 500 })
    .toMatchObject([{ id: "card.png", verdict: "accepted" }]);
});

test("the window comes back at the size that it was left", async () => {
  const home = newFolder();
  const first = await openWindow([], {}, home);
  await xdotool("windowsize", "--sync", await windowNamed("Open a store"), "1100", "820");
  await quit(first);

  await openWindow([], {}, home);
  expect(await xdotool("getwindowgeometry", await windowNamed("Open a store"))).toContain("1100x820");
});
