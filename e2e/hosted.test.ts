// Builds that a server hosts: each opens on an origin of its own, from which its scripts reach nothing else.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { open } from "./browser";
import { Store } from "./fixture";
import { root } from "./programs";
import { expectState, follow, Server, signIn, site } from "./server";

const storybook = join(root, "build/work/cases-storybook");
const ownOrigin = /^http:\/\/[0-9a-f]{32}\.localhost:\d+\//;
const server = new Server();

beforeAll(() => server.start().then(() => undefined));

test("a shot leads to its story, on the build's own origin", async () => {
  const page = await server.openAs(server.admin, await server.upload("acme/ui", storybook, "--only", "play--clicks", "--offline"));
  await page.getByRole("link", { name: "Browse the shots" }).click();
  await page.getByRole("searchbox").fill("play--clicks");
  await page.getByRole("option", { name: "Clicks" }).first().click();
  await page.getByRole("button", { name: "Links and downloads" }).click();
  const tab = await follow(page, "Live story in the head");
  expect(tab.url()).toMatch(ownOrigin);
  expect(tab.url()).not.toContain("ticket");
  expect(decodeURIComponent(tab.url())).toContain("path=/story/play--clicks");
  await tab.frameLocator("#storybook-preview-iframe").locator("#storybook-root button").waitFor();
});

test("a server that only hosts starts empty, offers the Storybook, and asks a stranger to sign in first", async () => {
  const host = await new Server("--capture=false").start();
  const page = await host.openAs(host.admin, host.url);
  const command = `onionskin upload storybook-static --server ${host.url}`;
  await page.getByText(command).waitFor();
  await page.getByRole("link", { name: "Jobs" }).click();
  await page.getByText("captures nothing").waitFor();
  await page.getByText(command).waitFor();

  await page.goto(await host.upload("acme/ui", storybook));
  await page.getByText("Hosted, and not captured").waitFor();
  await page.goto(host.url);
  await page.getByRole("link", { name: "hosted only" }).click();
  const link = await page.getByRole("link", { name: "Open the Storybook" }).getAttribute("href");

  const { page: stranger } = await open(`${link}iframe.html?id=play--clicks`);
  await signIn(stranger, host.admin.secret);
  await stranger.locator("#storybook-root button").waitFor();
  expect(stranger.url()).toMatch(ownOrigin);
  await stranger.goto(`${host.url}/?live=/_live/a/b/../../../healthz`);
  await stranger.getByRole("heading", { name: "This is not a hosted build's link" }).waitFor();
});

test("a build gets no link that leads elsewhere on the viewer's origin", async () => {
  const builds = { fair: ["/_live/acme--links/fair/", "/a.html"], beside: ["/signin", "/a.html"], climbing: ["/_live/acme--links/climbing/", "/../../../a.html"] };
  const page = await server.openAs(server.admin, server.url);
  for (const [name, [path, id]] of Object.entries(builds)) {
    const store = new Store();
    store.build(name, [{ id, status: "failed", error: "none" }], { repo: "acme/links", source: "site", liveUrl: server.url + path });
    await server.send("PUT", `store/acme--links/builds/${name}.json`, readFileSync(store.path("acme--links/builds/build-1.json"), "utf8").replace("build-1", name));
    await page.goto(`${server.url}/?r=acme/links&build=${name}`);
    await page.getByRole("button", { name: "Links and downloads" }).click();
    await page.getByRole("group", { name: "Links and downloads" }).getByText(name === "fair" ? "Live page" : "no links or files").waitFor();
  }
});

/** An uploaded script. It returns what it could read of each address, and posts to each. */
const prying = `<script>
  const framed = (src) => new Promise((resolve) => {
    const frame = Object.assign(document.createElement("iframe"), { src });
    frame.onload = () => resolve(frame.contentDocument?.body.textContent);
    document.body.append(frame);
  });
  const included = (src) => new Promise((resolve) => document.body.append(Object.assign(document.createElement("script"), { src, onload: () => resolve("ran"), onerror: () => resolve() })));
  const fetched = (url) => fetch(url, { credentials: "include" }).then((reply) => (reply.ok ? reply.text() : undefined), () => undefined);
  window.read = async (url) => [await fetched(url), await framed(url), await included(url)].filter(Boolean);
  window.post = (url, body) => fetch(url, { method: "POST", mode: "no-cors", credentials: "include", body }).catch(() => undefined);
</script>Hello`;

// The viewer's cookie would go along if the browser took localhost and a name below it for one site.
test.each(["127.0.0.1", "localhost"])("an uploaded script can neither use an admin's viewer at %s nor read another project's build", async (hostname) => {
  server.url = server.url.replace(/\/\/[^:]+/, `//${hostname}`);
  const [secretJob, pryingJob] = [await server.upload("acme/secret", site({ index: "Classified" }), "--offline"), await server.upload("acme/prying", site({ index: prying }), "--offline")];
  const page = await server.openAs(server.admin, secretJob);
  const entrance = (await page.getByRole("link", { name: "Open the hosted build" }).getAttribute("href"))!;
  const secret = await follow(page, "Open the hosted build");
  expect(await secret.textContent("body")).toBe("Classified");
  await page.goto(pryingJob);
  const tab = await follow(page, "Open the hosted build");
  expect(tab.url()).toMatch(ownOrigin);
  expect(tab.url()).not.toBe(secret.url());

  const call = (name: string, ...args: string[]) => tab.evaluate(([its, ...rest]) => Reflect.get(window, its)(...rest), [name, ...args]);
  expect(await call("read", tab.url())).toContainEqual(expect.stringContaining("Hello"));
  for (const url of [`${server.url}/`, `${server.url}/_api/session`, `${server.url}/acme--secret/index.json`, entrance, secret.url()]) expect(await call("read", url), url).toEqual([]);
  for (const path of ["/_api/jobs", "/acme--secret/index.json", new URL(entrance).pathname]) expect((await call("read", path)).join(), path).not.toMatch(/secret|Classified/);
  expect(await tab.evaluate(() => [window.opener, document.cookie])).toEqual([null, ""]);

  await call("post", `${server.url}/_api/tokens`, JSON.stringify({ name: "intruder", admin: true }));
  await call("post", `${server.url}/_api/jobs/${new URL(secretJob).searchParams.get("jobs")}/retry`, "");
  expect(JSON.stringify(await server.cli(["tokens"]))).not.toContain("intruder");
  await page.goto(secretJob);
  await expectState(page, "Done");
  expect(await page.getByText("round 2").count()).toBe(0);
});
