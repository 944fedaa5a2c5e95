// Installs what make test-install has just packed, and a clone, outside the checkout, and uses each as a team would.
import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { changedPixels, open } from "./browser";
import { environment, firstLine, newFolder, root, start } from "./programs";
import { serve } from "./published";

const dist = join(root, "build/work/dist");
const version = "0.7.0-test.1";
const platform = `${process.platform}-${process.arch.replace("x64", "amd64")}`;
/** Under root, the programs are used by nobody, who can write to none of what was installed. */
const user = process.getuid!() === 0 ? { uid: 65534, gid: 65534 } : {};

function call([command, ...args]: string[], { code = 0, ...options }: SpawnSyncOptions & { code?: number } = {}) {
  const result = spawnSync(command, args, { timeout: 500_000, ...options, env: environment(options.env), encoding: "utf8" });
  expect(result.error ?? result.status, `${command} ${args.join(" ")}\n${result.stderr}`).toBe(code);
  return result;
}

function sharedFolder(mode = 0o755): string {
  const folder = newFolder();
  chmodSync(dirname(folder), 0o755);
  chmodSync(folder, mode);
  return folder;
}

function verified(name: string): string {
  const sum = createHash("sha256").update(readFileSync(join(dist, name))).digest("hex");
  expect(readFileSync(join(dist, "SHA256SUMS"), "utf8").split("\n")).toContain(`${sum}  ${name}`);
  return join(dist, name);
}

function expectLicences(folder: string): void {
  expect(readFileSync(join(folder, "LICENSE"), "utf8")).toContain("The Onionskin authors");
  const notices = readFileSync(join(folder, "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const part of [/minio-go\/v7@\S+\/NOTICE/, /river@\S+\s+Mozilla Public License/, /@preact\/signals-core@/, /go1\.\S+\/LICENSE/]) expect(notices).toMatch(part);
}

function unpack(name: string): string {
  const folder = sharedFolder();
  call(["tar", "-xzf", verified(`${name}.tar.gz`), "-C", folder]);
  expectLicences(join(folder, name));
  return join(folder, name);
}

/** A home for the user, with two versions of a site whose square has 400 pixels. */
function newHome() {
  const home = sharedFolder(0o777);
  const sites = ["red", "blue"].map((colour) => {
    const site = sharedFolder();
    writeFileSync(join(site, "index.html"), `<!doctype html><div style="width: 20px; height: 20px; background: ${colour}"></div>`);
    return site;
  });
  const env = { HOME: home, XDG_CACHE_HOME: home, npm_config_cache: join(home, ".npm"), npm_config_offline: "true", ONIONSKIN_STORE: join(home, "store"), ONIONSKIN_REPO: "shop" };
  return { sites, store: env.ONIONSKIN_STORE, options: { ...user, cwd: home, env } };
}

/** Captures twice, compares, indexes and views. It returns the store. */
async function doTheJob(onionskin: string, indexer: string, expectedVersion: string): Promise<string> {
  const { sites, store, options } = newHome();
  expect(JSON.parse(call([onionskin, "version", "--json"], options).stdout).version).toBe(expectedVersion);
  expect(call([indexer, "--version"], options).stdout).toBe(`indexer version ${expectedVersion}\n`);
  call([onionskin, "capture", sites[0], "--label", "before", "--offline"], options);
  call([onionskin, "capture", sites[1], "--label", "after", "--offline"], options);
  const compared = JSON.parse(call([onionskin, "compare", "before", "after", "--json"], { ...options, code: 1 }).stdout);
  expect(compared).toMatchObject({ changed: 1, shots: [{ changedPixels: 400 }] });
  expect(call([indexer], options).stdout).toContain("Indexed 1 repo: 2 builds");

  const viewer = await start(onionskin, ["view", "before", "after", "--no-open"], { ...options, stdio: ["ignore", "pipe", "ignore"] });
  const url = await firstLine(viewer.stdout!);
  expect(await changedPixels((await open(url)).page)).toBe(400);
  viewer.kill("SIGTERM");
  expect(await once(viewer, "exit")).toEqual([0, null]);
  await expect(fetch(url)).rejects.toThrow("fetch failed");
  return store;
}

describe("the archives", () => {
  let programs: string;
  beforeAll(() => void (programs = unpack(`onionskin-${version}-${platform}`)));

  test("the programs do the job, and the static viewer shows it from another origin", async () => {
    const store = await doTheJob(join(programs, "onionskin"), join(programs, "indexer"), version);
    const viewer = await serve(unpack(`onionskin-viewer-${version}`));
    const elsewhere = await serve(store, () => ({ "Access-Control-Allow-Origin": "*" }));
    const { page } = await open(`${viewer}?store=${encodeURIComponent(elsewhere)}&r=shop&a=before&b=after`);
    expect(await changedPixels(page)).toBe(400);
  });

  test("the programs have the SIMD kernel and no cgo", () => {
    const { stdout } = call(["go", "version", "-m", join(programs, "onionskin")]);
    expect(stdout).toContain("GOEXPERIMENT=simd");
    expect(stdout).toContain("CGO_ENABLED=0");
  });

  test.runIf(process.platform === "linux")("the desktop app starts", () => {
    const app = join(unpack(`onionskin-desktop-${version}-${platform}`), "onionskin-desktop");
    expect(call([app, "--version"], newHome().options).stdout).toBe(`onionskin-desktop version ${version}\n`);
  });

  // In a user namespace that maps no user, a program can make no other and setuid does nothing.
  test.runIf(spawnSync("unshare", ["--user", "true"], user).status === 0)("a browser that cannot have its sandbox is not run without it", () => {
    const { sites, options } = newHome();
    const { stderr } = call(["unshare", "--user", join(programs, "onionskin"), "capture", sites[0], "--offline"], { ...options, code: 2 });
    expect(stderr).toMatch(/needs user namespaces.*chromium-sandbox/);
  });
});

describe("the npm package", () => {
  let project: string;
  const bin = (name: string) => join(project, "node_modules/.bin", name);

  beforeAll(() => {
    project = sharedFolder();
    writeFileSync(join(project, "package.json"), "{}");
    call(["npm", "install", "--save-dev", "--offline", "--ignore-scripts", "--cache", newFolder(), verified(`onionskin-${version}.tgz`)], { cwd: project });
  });

  /** A copy of the package in which a shell script stands for the program. */
  function standIn(script: string) {
    const copy = newFolder();
    cpSync(join(project, "node_modules/onionskin"), copy, { recursive: true, filter: (path) => !/programs\/.+\//.test(path) });
    const folder = join(copy, "programs", readdirSync(join(copy, "programs"))[0]);
    writeFileSync(join(folder, "onionskin"), `#!/bin/sh\n${script}`, { mode: 0o755 });
    return { launcher: join(copy, "onionskin.js"), folder };
  }

  test("it does the job", async () => {
    expectLicences(join(project, "node_modules/onionskin"));
    await doTheJob(bin("onionskin"), bin("onionskin-indexer"), version);
  });

  test("npx finds it, and passes its exit code on", () => {
    const options = { ...newHome().options, cwd: project };
    expect(call(["npx", "onionskin", "version"], options).stdout).toContain(version);
    expect(call(["npx", "--no-install", "onionskin", "compare"], { ...options, code: 2 }).stderr).toContain("wrong number of arguments");
  });

  test("arguments, input and the exit code pass through", () => {
    const { launcher } = standIn(`printf '[%s]' "$@"; cat; exit 7`);
    expect(call([launcher, "a b", "", "$HOME", "--version"], { input: "typed", code: 7 }).stdout).toBe("[a b][][$HOME][--version]typed");
  });

  test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)("%s reaches the program, and its death the caller", async (signal) => {
    const child = await start(standIn("echo $$; exec sleep 600").launcher, [], { stdio: ["ignore", "pipe", "ignore"] });
    const program = Number(await firstLine(child.stdout!));
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect(() => process.kill(program, 0)).toThrow("ESRCH");
  });

  test("a program that is missing or cannot run is named, with exit code 2", () => {
    const { launcher, folder } = standIn("");
    chmodSync(join(folder, "onionskin"), 0o644);
    expect(call([launcher], { code: 2 }).stderr).toMatch(/cannot run .*EACCES/);
    renameSync(folder, join(dirname(folder), "aix-ppc64"));
    expect(call([launcher], { code: 2 }).stderr).toContain(`no program for ${process.platform}-${process.arch}. It has: aix-ppc64.`);
  });
});

test("a clone of HEAD installs with go alone, and has its tag as its version", async () => {
  const [clone, bin] = [newFolder(), sharedFolder()];
  call(["git", "clone", "--quiet", "--depth=1", "--no-tags", pathToFileURL(root).href, clone]);
  call(["git", "tag", "v0.8.0"], { cwd: clone });
  expect(existsSync(join(clone, "node_modules"))).toBe(false);
  // These are the flags of make build, so only what differs from the working tree is compiled again.
  call(["go", "install", "-trimpath", "./cmd/..."], { cwd: clone, env: { GOBIN: bin, CGO_ENABLED: "0", GOFLAGS: "-buildvcs=true" } });
  await doTheJob(join(bin, "onionskin"), join(bin, "indexer"), "0.8.0");
});
