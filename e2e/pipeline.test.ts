// The whole way, with nothing faked: capture, MinIO, the indexer, and the viewer.
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { changedPixels, open, openShot, shotNames } from "./browser";
import { startMinIO } from "./minio";
import { newFolder, root, run, view } from "./programs";

const store = ["--store", "s3://shots/teams/design"];
const demo = [...store, "--repo", "fernhouse"];
let minio: Awaited<ReturnType<typeof startMinIO>>;
let shots: { id: string; status: string; changedPixels: number }[];

beforeAll(async () => {
  minio = await startMinIO();
  const { env } = minio;
  for (const version of ["before", "after"]) {
    const site = newFolder();
    for (const part of ["shared", version]) cpSync(join(root, "testdata/demo", part), site, { recursive: true });
    await run("onionskin", ["capture", site, "--label", version, "--offline", ...demo], { env });
  }
  ({ shots } = JSON.parse(await run("onionskin", ["compare", "before", "after", "--json", ...demo], { env, code: 1 })));
});

async function expectSameAsCLI(page: Page) {
  expect(shots.map(({ status }) => status).toSorted()).toEqual(["added", "changed", "changed", "changed", "removed", "unchanged", "unchanged"]);
  await expect.poll(async () => (await shotNames(page)).toSorted()).toEqual(shots.map(({ id, status }) => `${id}, 1280×720, ${status}`).toSorted());
  for (const shot of shots.filter(({ status }) => status === "changed")) {
    await page.getByRole("option", { name: `${shot.id}, 1280×720, changed`, exact: true }).click();
    await expect.poll(() => openShot(page)).toBe(shot.id);
    expect(await changedPixels(page)).toBe(shot.changedPixels);
  }
}

test("view shows a private bucket, with the CLI's counts", async () => {
  await expectSameAsCLI((await open(await view([...demo, "before", "after"], minio.env))).page);
});

test("the bucket serves the published viewer under a sub-path, with the CLI's counts", async () => {
  const { env } = minio;
  await run("onionskin", ["publish", ...store], { env });
  // Capture and publish keep the indexes too, which would hide an indexer that does not.
  for (const key of ["index.json", "fernhouse/index.json"]) await minio.remove(`teams/design/${key}`);
  await run("indexer", store, { env });
  await minio.allowAnonymousReads();

  const { page } = await open(`${minio.endpoint}/shots/teams/design/index.html`);
  await page.getByRole("link", { name: "fernhouse" }).click();
  await page.getByRole("link", { name: "Compare before with after" }).click();
  await expectSameAsCLI(page);
});
