// Reads a JSON list of {base, head, threshold, includeAA} and prints pixelmatch's count for each.
import fs from "node:fs";
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

const decode = (base64) => PNG.sync.read(Buffer.from(base64, "base64"));
const counts = JSON.parse(fs.readFileSync(0)).map(({ base, head, threshold, includeAA }) => {
  const [a, b] = [decode(base), decode(head)];
  return pixelmatch(a.data, b.data, null, a.width, a.height, { threshold, includeAA });
});
console.log(JSON.stringify(counts));
