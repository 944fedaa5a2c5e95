// Writes stores as docs/format.md describes them, so that tests choose every pixel and need no capture.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import { newFolder } from "./programs";

export const repo = "acme/web";
export const red = [200, 30, 30];
export const blue = [30, 30, 200];
/** The overlay's colour for a changed pixel. */
export const marked = [0xd0, 0x00, 0x88];

type Block = [x: number, y: number, width: number, height: number, colour: number[]];

/** A white PNG with blocks of colour. */
export function picture(width: number, height: number, ...blocks: Block[]): Buffer {
  const png = new PNG({ width, height });
  png.data.fill(255);
  for (const [x, y, w, h, colour] of blocks) {
    for (let row = y; row < y + h; row++) {
      png.data.fill(Buffer.from([...colour, 255]), 4 * (row * width + x), 4 * (row * width + x + w));
    }
  }
  return PNG.sync.write(png, { filterType: 2 });
}

export function blobName(png: Buffer): string {
  return `${createHash("sha256").update(png).digest("hex")}.png`;
}

/** A shot with a picture is captured. Other fields go into the manifest as they are. */
export type ShotSpec = { id: string; png?: Buffer } & Record<string, unknown>;

export class Store {
  readonly folder = newFolder();
  #builds = 0;

  constructor() {
    this.write("format.json", JSON.stringify({ format: 1 }));
  }

  path(key: string): string {
    return join(this.folder, key);
  }

  write(key: string, data: string | Buffer): void {
    mkdirSync(dirname(this.path(key)), { recursive: true });
    writeFileSync(this.path(key), data);
  }

  /** Adds a build that is newer than those before it, and returns its id. */
  build(label: string, specs: ShotSpec[], fields: Record<string, unknown> = {}): string {
    const id = `build-${++this.#builds}`;
    const dir = String(fields.repo ?? repo).replace("/", "--");
    const written = new Set<Buffer>();
    const shots = specs.map(({ png, ...shot }) => {
      if (!png) return { key: shot.id, ...shot };
      const image = blobName(png);
      if (!written.has(png)) this.write(`${dir}/blobs/${image}`, png);
      written.add(png);
      return { key: shot.id, status: "captured", image, pixelHash: image.slice(0, 32), width: png.readUInt32BE(16), height: png.readUInt32BE(20), ...shot };
    });
    const build = {
      format: 1, id, repo, label, source: "images", tool: "test",
      createdAt: new Date(Date.now() - 3_600_000 + this.#builds * 1000).toISOString(),
      counts: { captured: shots.length, inherited: 0, skipped: 0, failed: 0 },
      rules: { threshold: 0.01, maxChanged: 2 },
      shots: shots.toSorted((a, b) => Buffer.compare(Buffer.from(a.key), Buffer.from(b.key))),
      ...fields,
    };
    this.write(`${dir}/builds/${id}.json`, JSON.stringify(build));
    return id;
  }
}
