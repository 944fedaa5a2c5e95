// The short cuts that the engine takes in a browser: its PNG decoder, and stored row hashes.
import { createHash } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { changedPixels, open, shotNames } from "./browser";
import { red, Store } from "./fixture";
import { publish } from "./published";

const size = 400;
const stride = 1 + 3 * size;

/** The filtered lines of a black image, with 10 red pixels in each of the given rows. */
function lines(...rows: number[]): Buffer {
  const data = Buffer.alloc(size * stride);
  for (const y of rows) data.fill(Buffer.from(red), y * stride + 1, y * stride + 31);
  return data;
}

function chunk(name: string, body: Buffer): Buffer {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(name), body, Buffer.alloc(4)]);
  framed.writeUInt32BE(body.length);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

/** An RGB file with no other chunks, as Chromium writes. */
function png(compressed: Buffer): Buffer {
  const header = Buffer.from([0, 0, size >> 8, size, 0, 0, size >> 8, size, 8, 2, 0, 0, 0]);
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), chunk("IHDR", header), chunk("IDAT", compressed), chunk("IEND", Buffer.alloc(0))]);
}

async function compared(store: Store, head: object, base: object = {}) {
  store.build("before", [{ id: "card", png: png(deflateSync(lines())), ...base }]);
  store.build("after", [{ id: "card", ...head }]);
  return (await open(`${await publish(store)}?r=acme/web&a=before&b=after`)).page;
}

test("counts through the browser's decoder", async () => {
  expect(await changedPixels(await compared(new Store(), { png: png(deflateSync(lines(0, 200, size - 1))) }))).toBe(30);
});

test.each([
  ["too few rows", deflateSync(lines().subarray(0, -stride))],
  ["a stream that is cut short", deflateSync(lines()).subarray(0, -20)],
  ["an unknown filter", deflateSync(lines().fill(9, (size - 1) * stride, (size - 1) * stride + 1))],
])("fails an image with %s, though its checksums hold", async (_, compressed) => {
  const page = await compared(new Store(), { png: png(compressed) });
  await expect.poll(() => shotNames(page)).toEqual(["card, failed"]);
});

// The hashes here say that only row 100 changed, so the verdict shows whether they were believed.
test.each([
  ["believes row hashes that match their name", [300], false, "card, unchanged"],
  ["decodes as far as the last changed row", [100], false, "card, changed"],
  ["ignores row hashes that are damaged", [300], true, "card, changed"],
])("%s", async (_, changedRows, damaged, name) => {
  const store = new Store();
  const rows = (hashes: Buffer) => {
    const blob = createHash("sha256").update(hashes).update(damaged ? "?" : "").digest("hex");
    store.write(`acme--web/blobs/${blob}`, hashes);
    return blob;
  };
  const head = { png: png(deflateSync(lines(...changedRows))), rows: rows(Buffer.alloc(8 * size).fill(1, 800, 808)) };
  const page = await compared(store, head, { rows: rows(Buffer.alloc(8 * size)) });
  await expect.poll(() => shotNames(page)).toEqual([name]);
});
