// Gzips standard input with Zopfli, which makes the download 5% smaller than any level of gzip does.
import { buffer } from "node:stream/consumers";
import zopfli from "@gfx/zopfli";

process.stdout.write(await zopfli.gzipAsync(await buffer(process.stdin), { numiterations: 1, blocksplittingmax: 0 }));
