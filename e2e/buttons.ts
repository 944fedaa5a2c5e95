// Two real captures of a small site, since only a browser's capture records elements.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { repo, Store } from "./fixture";
import { newFolder, run } from "./programs";

export const buttons = `?r=${repo}&a=before&b=after`;
export const buttonColour = [20, 110, 60];
export const markup = "<img src=x onerror=alert(1)>";

/** Every button gets rounder. Pages a, b and c have no other change. */
function pages(after: boolean): Record<string, string> {
  const stripes = Array.from({ length: 8 }, (_, row) => `<p>Row ${row}</p>`).join("");
  return {
    a: "<button></button>",
    b: "<h1>B</h1><button></button>",
    c: "<h1>C</h1><button></button>",
    further: `${after ? `<h2>${markup.replace("<", "&lt;")}</h2>` : ""}${stripes}<button></button>${stripes}`,
    // A shadow that is cast from outside the picture has no element in it.
    unexplained: `<button></button><i style="position: fixed; top: 300px; left: -2000px; width: 40px; height: 40px; box-shadow: 2300px 0 ${after ? "red" : "blue"}"></i>`,
  };
}

export async function captureButtons(): Promise<Store> {
  const store = new Store();
  for (const label of ["before", "after"]) {
    const site = newFolder();
    const after = label === "after";
    const style = `body { margin: 40px; font: 16px/20px sans-serif } p, h2 { margin: 0; font: inherit } h2 { height: 60px }
      button { display: block; width: 160px; height: 48px; border: 0; border-radius: ${after ? 12 : 6}px; background: rgb(${buttonColour}) }`;
    for (const [name, body] of Object.entries(pages(after))) writeFileSync(join(site, `${name}.html`), `<!doctype html><meta name="viewport" content="width=device-width"><style>${style}</style>${body}`);
    await run("onionskin", ["capture", site, "--label", label, "--viewport", "480x520", "--offline", "--store", store.folder, "--repo", repo]);
  }
  return store;
}
