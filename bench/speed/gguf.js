// Usage: gguf.js FOLDER FILE. Joins a packed generator's shards into the file that a peer reads.
import { readFileSync, writeFileSync } from "node:fs";

const [folder, out] = process.argv.slice(2);
const { shards } = JSON.parse(readFileSync(`${folder}/manifest.json`)).generator;
writeFileSync(out, Buffer.concat(shards.map(({ file }) => readFileSync(`${folder}/${file}`))));
