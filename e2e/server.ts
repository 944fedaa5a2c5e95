// A real capture server, and what tests upload to it.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { open } from "./browser";
import { binary, newFolder, run, start, stop } from "./programs";

export interface Token {
  id: string;
  secret: string;
}

export class Server {
  url = "";
  admin: Token = { id: "", secret: "" };
  /** What the first start printed. */
  signInLink = "";
  readonly #flags: string[];
  #child: ChildProcess | undefined;

  constructor(...flags: string[]) {
    this.#flags = ["--store", newFolder(), ...flags];
  }

  /** A later start has the same address and store. */
  async start(): Promise<this> {
    const addr = this.url ? new URL(this.url).host : "127.0.0.1:0";
    this.#child = await start(binary("onionskin"), ["serve", "--addr", addr, ...this.#flags], { stdio: ["ignore", "pipe", "ignore"] });
    const printed = String((await once(this.#child.stdout!, "data"))[0]);
    this.url = printed.split("\n")[0];
    this.admin.secret ||= /ONIONSKIN_TOKEN=(\S+)/.exec(printed)![1];
    this.signInLink ||= /Sign in: (\S+)/.exec(printed)![1];
    return this;
  }

  stop(): Promise<void> {
    return stop(this.#child!);
  }

  async cli(args: string[], { as = this.admin, code = 0 } = {}) {
    return JSON.parse(await run("onionskin", [...args, "--server", this.url, "--json"], { env: { ONIONSKIN_TOKEN: as.secret }, code }));
  }

  /** Calls the API as the admin, for what the CLI would not ask. */
  async send(method: string, path: string, body: string): Promise<void> {
    const reply = await fetch(`${this.url}/_api/${path}`, { method, body, headers: { Authorization: `Bearer ${this.admin.secret}` } });
    expect(reply.ok, await reply.text()).toBe(true);
  }

  token(name: string, repo: string): Promise<Token> {
    return this.cli(["tokens", "create", name, "--repo", repo]);
  }

  /** Queues a job, and returns the link that the CLI prints. */
  async upload(repo: string, source: string, ...flags: string[]): Promise<string> {
    return (await this.cli(["upload", source, "--repo", repo, "--viewport", "320x200", ...flags])).url;
  }

  /** Approves one build of a small site and uploads a changed one. Returns the links of the job and the comparison. */
  async change(repo: string): Promise<{ job: string; comparison: string }> {
    const upload = (colour: string, code: number) =>
      this.cli(["upload", site({ index: `<h1 style="color: ${colour}">${repo}</h1>` }), "--repo", repo, "--branch", "main", "--viewport", "320x200", "--offline", "--wait"], { code });
    await upload("green", 2);
    await this.cli(["approve", "--repo", repo, "--branch", "main"]);
    const { base, head } = await upload("blue", 1);
    return { job: `${this.url}/?jobs=${head}`, comparison: `${this.url}/?r=${repo}&a=${base}&b=${head}` };
  }

  /** Opens a link in a browser that has signed in. */
  async openAs(token: Token, link: string, options: BrowserContextOptions = {}): Promise<Page> {
    const { page } = await open(`${this.url}/signin?token=${token.secret}`, options);
    await page.goto(link);
    return page;
  }
}

export function site(pages: Record<string, string>): string {
  const folder = newFolder();
  for (const [name, body] of Object.entries(pages)) writeFileSync(join(folder, `${name}.html`), `<!doctype html><meta name="viewport" content="width=device-width">${body}`);
  return folder;
}

/** A site whose last page cannot be shot until the test says so. Its server needs --allow 127.0.0.1. */
export async function heldSite(): Promise<{ folder: string; release: () => void }> {
  let held: ServerResponse[] | undefined = [];
  const gate = createServer((_, response) => (held ? held.push(response) : response.end()));
  await once(gate.listen(0, "127.0.0.1"), "listening");
  const release = () => {
    for (const response of held ?? []) response.end();
    held = undefined;
  };
  onTestFinished(() => {
    release();
    gate.close();
  });
  return { folder: site({ a: "A", b: "B", z: `<script src="http://127.0.0.1:${(gate.address() as AddressInfo).port}/late.js"></script>Z` }), release };
}

export async function signIn(page: Page, secret: string): Promise<void> {
  await page.getByLabel("Token").fill(secret);
  await page.keyboard.press("Enter");
}

export function expectState(page: Page, state: string): Promise<void> {
  return expect.poll(() => page.getByRole("region", { name: "State" }).getByRole("status").textContent()).toBe(state);
}

/** Presses a link that opens a tab, and returns the tab. */
export async function follow(page: Page, name: string): Promise<Page> {
  const [tab] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name }).click()]);
  await tab.waitForLoadState();
  return tab;
}
