import type { Entry } from "../engine/protocol";
import { desktop, host } from "../host";
import { fetchImages, type Inspection } from "../review/inspection";
import type { SideName } from "./alignment";
import { look } from "./look";
import { ask } from "./study";

/** At four bytes each, this many characters leave room in a file name of 255 bytes. */
const maxNameLength = 60;
/** Long enough for any browser to have started reading the file. */
const revokeMs = 30_000;

/** Saves the stored file itself, so it works for one that cannot be decoded. */
export async function downloadImage(entry: Entry, side: SideName): Promise<void> {
  const image = (await fetchImages({ ...entry, [side === "base" ? "head" : "base"]: undefined })).find(Boolean);
  if (image) await save(fileName(entry, side), new Blob([image], { type: "image/png" }));
}

/** Saves the diff under the rules and alignment that the reader has chosen. */
export async function downloadDiff(entry: Entry, inspection: Inspection): Promise<void> {
  const text = atob((await ask(inspection, "drawDiff", { lens: look.value.lens })).reply);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  await save(fileName(entry, "diff"), new Blob([bytes], { type: "image/png" }));
}

function fileName({ key }: Entry, part: string): string {
  const words = key.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "shot";
  // A key ends in its variant, which is what tells files apart.
  return `${Array.from(words).slice(-maxNameLength).join("").replace(/^-/, "")}-${part}.png`;
}

async function save(name: string, file: Blob): Promise<void> {
  if (host === "desktop") return desktop().Save(name, await base64Of(file));
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), revokeMs);
}

function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).replace(/^[^,]*,/, "")));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });
}
