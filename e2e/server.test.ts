// The viewer on a capture server: who may see and do what, and the jobs.
import { createHash } from "node:crypto";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { violations } from "./axe";
import { changedPixels, open, shotNames } from "./browser";
import { expectState, heldSite, Server, signIn, site, type Token } from "./server";

const server = new Server("--allow", "127.0.0.1", "--target", "edge=no-such-browser");
let web: { job: string; comparison: string };
let docs: typeof web;
let webToken: Token;

beforeAll(async () => {
  await server.start();
  [web, docs] = [await server.change("acme/web"), await server.change("acme/docs")];
  webToken = await server.token("designer", "acme/web");
});

async function publicly(repo: string, look: () => Promise<void>) {
  await server.cli(["projects", "set", repo, "--public"]);
  await look().finally(() => server.cli(["projects", "set", repo, "--public=false"]));
}

function accept(page: Page) {
  return page.getByRole("button", { name: "Accept", exact: true });
}

test("the printed link signs in, and signing out closes the viewer", async () => {
  const { page } = await open(server.signInLink);
  await page.getByRole("heading", { name: "acme/docs" }).waitFor();
  expect(page.url()).toBe(`${server.url}/`);
  expect(await page.evaluate(() => document.cookie)).toBe("");
  await page.getByRole("button", { name: /^Signed in as/ }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  expect(await page.content()).not.toContain("acme");
});

test("a link whose token is not in force leads to the form", async () => {
  const { page } = await open(`${server.url}/signin?token=wrong`);
  await page.getByText("The link's token is not known").waitFor();
  await signIn(page, webToken.secret);
  await page.getByRole("heading", { name: "acme/web" }).waitFor();
});

test("the form keeps the link, a verdict has the token's name, and revoking the token ends the visit", async () => {
  const token = await server.token("<b>reviewer</b>", "acme/web");
  const { page } = await open(web.comparison);
  await signIn(page, "wrong");
  await page.getByRole("alert").getByText("that token is not known").waitFor();
  await signIn(page, ` ${token.secret} `);
  await accept(page).click();
  await page.getByText("by <b>reviewer</b>").waitFor();
  expect(new URL(page.url()).searchParams.get("b")).toBe(new URL(web.comparison).searchParams.get("b"));
  await page.reload();
  await page.getByText("by <b>reviewer</b>").waitFor();
  // A request that is still under way would meet the refusal before the click does.
  await changedPixels(page);
  await page.waitForLoadState("networkidle");

  await server.cli(["tokens", "revoke", token.id]);
  await accept(page).click();
  await page.getByText("Your token was revoked").waitFor();
  await signIn(page, webToken.secret);
  await page.getByText("by <b>reviewer</b>").waitFor();
});

test("a project's token sees nothing of another project", async () => {
  const page = await server.openAs(webToken, server.url);
  await page.getByRole("heading", { name: "acme/web" }).waitFor();
  expect(await page.content()).not.toContain("acme/docs");
  await page.getByRole("link", { name: "Jobs" }).click();
  await page.getByRole("link", { name: "acme/web" }).first().waitFor();
  expect(await page.content()).not.toContain("acme/docs");
  await page.goto(docs.job);
  await page.getByRole("heading", { name: "This job is another project's" }).waitFor();
  expect(await page.content()).not.toContain("acme/docs");
  for (const link of [docs.comparison, `${server.url}/?r=acme/docs`, `${server.url}/?r=acme/docs&history=/index.html`]) {
    await page.goto(link);
    await page.getByText("Your token is for acme/web").waitFor();
  }
});

test("a public project can be read by anyone, and judged only with its token", () =>
  publicly("acme/docs", async () => {
    const visits = [[(await open(docs.comparison)).page, "You are not signed in"], [await server.openAs(webToken, docs.comparison), "Your token is for acme/web"]] as const;
    for (const [page, why] of visits) {
      await page.getByText(`${why}, so you can read acme/docs but not accept or reject`).waitFor();
      await page.getByRole("option", { name: "/index.html, 320×200, changed" }).waitFor();
      const posts: string[] = [];
      page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
      expect(await accept(page).isDisabled()).toBe(true);
      for (const key of ["y", "q"]) await page.keyboard.press(key);
      expect(await shotNames(page)).toEqual(["/index.html, 320×200, changed"]);
      await page.goto(docs.job);
      await page.getByText("but not retry or cancel").waitFor();
      expect(await page.getByRole("button", { name: "Retry" }).count()).toBe(0);
      expect(posts).toEqual([]);
    }
    const [[page]] = visits;
    await page.getByRole("link", { name: "Jobs" }).click();
    await page.getByRole("link", { name: "acme/docs" }).first().waitFor();
    expect(await page.getByRole("region", { name: "Instances" }).count()).toBe(0);
    await page.goto(web.job);
    await page.getByText("This page needs a token").waitFor();
    await page.getByRole("link", { name: "Onionskin" }).click();
    await page.getByRole("heading", { name: "acme/docs" }).waitFor();
  }));

test("a job's page leads to its comparison, and the list says which targets are ready", async () => {
  const page = await server.openAs(webToken, web.job);
  await page.getByRole("link", { name: "See the comparison" }).click();
  await expect.poll(async () => (await shotNames(page)).join()).toContain("/index.html, 320×200, changed");
  await page.getByRole("link", { name: "Jobs" }).click();
  const targets = page.getByRole("region", { name: "Instances" }).getByRole("listitem");
  await expect.poll(() => targets.allTextContents()).toEqual([expect.stringMatching(/^Readychromium .*\d+\./), expect.stringMatching(/^Not readyedge .*no-such-browser/)]);
  await page.goto(`${server.url}/?jobs=no/such`);
  await page.getByRole("heading", { name: "There is no such job" }).waitFor();
});

test("a job shows its progress, and can be cancelled and run again", async () => {
  const { folder, release } = await heldSite();
  const page = await server.openAs(webToken, `${server.url}/?jobs=all`);
  await page.getByText("Nothing is running").waitFor();
  const link = await server.upload("acme/web", folder, "--branch", "held", "--full", "--timeout", "100");
  await page.getByRole("link", { name: /Capturing held acme\/web.* 2 of 3/ }).click();
  expect(page.url()).toBe(link);
  await page.getByRole("region", { name: "Tasks" }).getByText(/^Attempt 1 · \S+/).waitFor();

  await page.getByRole("button", { name: "Cancel" }).click();
  await expectState(page, "Cancelled");
  await page.getByRole("button", { name: "Retry" }).click();
  await expectState(page, "Capturing");
  release();
  await expectState(page, "Done");
  await page.getByRole("region", { name: "Log of round 1" }).getByText("cancelled by designer").waitFor();
  await page.getByRole("region", { name: "Log of round 2" }).getByText("stored the build").waitFor();
  await page.getByRole("link", { name: "Browse the shots" }).click();
  await expect.poll(() => shotNames(page)).toHaveLength(3);
});

test("a failed job gives its cause, and a draft links to no build", async () => {
  const text = "<!doctype html>Draft";
  const hash = createHash("sha256").update(text).digest("hex");
  await server.send("PUT", `store/acme--web/blobs/${hash}`, text);
  const add = (job: object) => server.send("POST", "jobs?repo=acme/web", JSON.stringify({ ...job, files: { "index.html": { hash, size: text.length } } }));
  await add({ id: "draft", draft: true });
  await add({ id: "no-stories", kind: "storybook", info: { subject: "<img src=x>" } });
  const page = await server.openAs(webToken, `${server.url}/?jobs=draft`);
  await expectState(page, "Done");
  await page.getByText("has not stored them").waitFor();
  expect(await page.getByRole("main").getByRole("link").count()).toBe(0);
  await page.getByRole("link", { name: "Jobs" }).click();
  await page.getByRole("link", { name: /^Failed <img src=x>.*nothing of the kind storybook/ }).click();
  await page.getByRole("region", { name: "State" }).getByText("cannot capture the upload: there is nothing").waitFor();
  expect(await violations(page)).toEqual([]);
});

test("the list rests while it is hidden, and outlasts a restart", async () => {
  const { page, requests } = await open(`${server.url}/signin?token=${webToken.secret}`);
  await page.getByRole("heading", { name: "acme/web" }).waitFor();
  await page.clock.install();
  await Promise.all([page.waitForRequest("**/engine.wasm.gz"), page.goto(`${server.url}/?jobs=all`)]);
  await page.getByText("Nothing is running").waitFor();
  const hide = (hidden: boolean) => page.evaluate((value) => void Object.defineProperty(document, "hidden", { value, configurable: true }).dispatchEvent(new Event("visibilitychange")), hidden);
  await hide(true);
  await server.stop();
  requests.length = 0;
  await page.clock.runFor(60_000);
  expect(requests).toEqual([]);

  await hide(false);
  await page.getByText("The server is not answering").waitFor();
  expect(await page.getByRole("link", { name: "acme/web" }).count()).toBeGreaterThan(0);
  await server.start();
  await server.upload("acme/web", site({ index: "Later" }), "--branch", "later", "--offline");
  await page.getByRole("link", { name: /^Done later/ }).waitFor();
  expect(await page.getByText("The server is not answering").count()).toBe(0);
});

test.each(["light", "dark"] as const)("axe finds nothing serious in the server's screens in the %s theme", async (colorScheme) => {
  const { page } = await open(web.job, { colorScheme });
  const check = async (ready: string) => {
    await page.getByText(ready).first().waitFor();
    expect.soft(await violations(page), ready).toEqual([]);
  };
  await signIn(page, "wrong");
  await check("You were not signed in");
  await signIn(page, webToken.secret);
  await check("See the comparison");
  await page.goto(await server.upload("acme/web", (await heldSite()).folder, "--full", "--timeout", "100"));
  await check("2 of 3");
  await page.getByRole("link", { name: "Jobs" }).click();
  await check("Not ready");
  await page.goBack();
  await page.getByRole("button", { name: "Cancel" }).click();
  await check("cancelled by");
  await page.getByRole("button", { name: "Signed in as designer" }).click();
  await check("Sign out");
  await publicly("acme/docs", async () => {
    await page.goto(docs.comparison);
    await check("Use another token");
  });
});
