// A small store with something on every screen: two repos, a pull request, variants and each kind of change.
import { blue, picture, red, repo, Store } from "./fixture";

export const comparison = `?r=${repo}&a=before&b=after`;
export const pullTitle = "<b>Recolour</b> a|b: #1 100% c+d/e";

export function shop(): Store {
  const store = new Store();
  const story = (group: string, name: string, png: Buffer, viewport = "320x200", mode?: string) => ({ id: `${group}--${name}`, key: `${group}--${name}@${viewport}+${mode}`, group, name, png, viewport, mode });
  const stories = (colour: number[]) => [
    story("Button", "big", picture(320, 200, [9, 9, 60, 20, colour])),
    story("Button", "big", picture(640, 200, [9, 9, 60, 20, colour]), "640x400", "dark"),
    story("Card", "plain", picture(320, 200, [9, 9, 90, 90, colour])),
    story("Card", "same", picture(40, 40)),
  ];
  const moved = picture(50, 50, [5, 5, 9, 9, red]);
  const base = store.build("before", [...stories(red), story("Old", "tag", moved)], { branch: "main" });
  const head = store.build("after", [...stories(blue), story("New", "tag", moved), { id: "broken", status: "failed", error: "no root" }], { branch: "paint" });
  store.build("docs", [{ id: "page", png: picture(30, 30) }], { repo: "acme/docs" });
  store.write("acme--web/results/result-1.json", JSON.stringify({
    format: 1, id: "result-1", repo, base, head, createdAt: new Date(Date.now() - 3_600_000).toISOString(), branch: "paint",
    pull: { number: 7, title: pullTitle, author: "the-author" }, owners: ["@acme/design"], counts: { changed: 3, renamed: 1, failed: 1, unchanged: 1 }, shots: [],
  }));
  return store;
}

export const pastRepo = "acme/till";
export const past = `?r=${pastRepo}&history=Price`;

/** Adds a repo whose one shot changes, fails and meets a new browser, and then varies by less than the threshold. */
export function addPast(store: Store): Store {
  const price = (colour: number[], shade = 255) => ({ png: picture(320, 200, [20, 20, 80, 30, colour], [200, 100, 10, 10, [shade, shade, shade]]) });
  const build = (digit: string, subject: string, shot: object, browser = "1") =>
    store.build("", [{ id: "Price", key: "Price@320x200", viewport: "320x200", ...shot }], {
      repo: pastRepo, branch: "main", commit: digit.repeat(40), subject, source: "site", environment: { browser },
    });
  build("a", "Show the price", price(red));
  build("b", "Fix a typo", price(red));
  build("c", "Recolour the price, so that it does not read as an error", price(blue));
  build("d", "Move the root", { status: "failed", error: "<b>no root</b>\nat mount" });
  build("e", "Try again", { status: "failed", error: "no root" });
  const last = [255, 254, 255].map((shade) => build("f", "Upgrade the browser", price([30, 30, 120], shade), "2")).at(-1);
  const seen = new Date(Date.now() - 3_600_000).toISOString();
  const tally = (id: string, count: number) => ({ id, key: `${id}@320x200`, count, firstSeen: seen, lastSeen: seen, runs: [{ build: last, branch: "main", commit: "f".repeat(40) }] });
  store.write("acme--till/flaky.json", JSON.stringify({ format: 1, shots: [tally("Basket", 1), tally("Price", 3)] }));
  return store;
}
