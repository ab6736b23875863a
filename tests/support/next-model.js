import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { SMALL } from "./paths.js";

/**
 * A site's next version of `small`: the same weights, with the last shard of each of `parts` cut
 * in two. Its `intercept` serves it once `state` is "whole", or with those shards missing if "broken".
 */
export function nextModel(parts = ["generator"], changes = {}) {
  const manifest = JSON.parse(readFileSync(`${SMALL}/manifest.json`));
  const [files, replaced] = [new Map(), []];
  for (const part of parts) {
    const last = manifest[part].shards.pop();
    const whole = readFileSync(`${SMALL}/${last.file}`);
    replaced.push(last.sha256);
    for (const bytes of [whole.subarray(0, 1000), whole.subarray(1000)]) {
      const sha256 = createHash("sha256").update(bytes).digest("hex");
      files.set(`next-${sha256}.bin`, bytes);
      manifest[part].shards.push({ file: `next-${sha256}.bin`, bytes: bytes.length, sha256 });
    }
    Object.assign(manifest[part], changes[part]);
  }
  const next = {
    state: "unpublished",
    replaced,
    intercept({ url }, response) {
      const name = url.split("/").at(-1);
      if (next.state === "unpublished") return false;
      if (name === "manifest.json") return response.end(JSON.stringify(manifest));
      if (!files.has(name)) return false;
      return next.state === "whole" ? response.end(files.get(name)) : response.writeHead(404).end();
    },
  };
  return next;
}
