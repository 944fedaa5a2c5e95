// Runs the built programs and the servers that tests need. All of it ends with the test file.
import { type ChildProcess, execFile, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { afterAll } from "vitest";

export const root = join(import.meta.dirname, "..");

const scratch = mkdtempSync(join(tmpdir(), "onionskin-e2e-"));
const children: ChildProcess[] = [];

afterAll(async () => {
  for (const child of children.toReversed()) await stop(child);
  rmSync(scratch, { recursive: true, force: true });
});

export function newFolder(): string {
  return mkdtempSync(join(scratch, "folder-"));
}

export function binary(name: string): string {
  return join(root, "build/bin", name);
}

/** The developer's own store and credentials must not reach a test. */
export function environment(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => name === "ONIONSKIN_BROWSER" || !/^(ONIONSKIN|AWS|MINIO)_/.test(name));
  return { ...Object.fromEntries(kept), ...extra };
}

/** Runs a program to its end, and fails unless it exits with the given code. */
export function run(name: string, args: string[], { env = {}, code = 0 } = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(binary(name), args, { cwd: scratch, env: environment(env) }, (error, stdout, stderr) => {
      const actual = error ? (error.code ?? error.signal) : 0;
      if (actual === code) resolve(stdout);
      else reject(new Error(`${name} ${args.join(" ")} exited with ${actual}, not ${code}\n${stderr}`));
    });
  });
}

/** Runs a line as if it were pasted into a shell that has the built programs on its PATH. */
export async function shell(line: string, env: NodeJS.ProcessEnv): Promise<void> {
  await promisify(execFile)("sh", ["-c", line], { cwd: scratch, env: environment({ ...env, PATH: binary("") + delimiter + process.env.PATH }) });
}

export async function start(command: string, args: string[], options: SpawnOptions = {}): Promise<ChildProcess> {
  const child = spawn(command, args, { cwd: scratch, stdio: "ignore", ...options, env: environment(options.env) });
  await once(child, "spawn");
  children.push(child);
  return child;
}

export async function stop(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill();
  await once(child, "exit");
}

export async function firstLine(stream: Readable): Promise<string> {
  for await (const line of createInterface(stream)) return line;
  throw new Error("the program ended without printing a line");
}

/** Starts onionskin view, and returns the URL that it prints. */
export async function view(args: string[], env = {}): Promise<string> {
  const child = await start(binary("onionskin"), ["view", "--no-open", ...args], { env, stdio: ["ignore", "pipe", "ignore"] });
  return firstLine(child.stdout!);
}
