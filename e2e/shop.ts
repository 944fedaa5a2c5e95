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
