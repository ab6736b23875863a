// Usage: dying.js WASM FOLDER CHANGE STEP. Makes one change, and is killed at that step on the disk.
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { apply, openLibrary } from "./changes.js";

const [wasm, folder, change, fatalStep] = process.argv.slice(2);
const library = await openLibrary(wasm, folder);

let steps = 0;
const step = () => ++steps === Number(fatalStep) && process.kill(process.pid, "SIGKILL");
const { open, rename, rm } = fs;
fs.rm = (...args) => (step(), rm(...args));
fs.rename = (...args) => (step(), rename(...args).then(step));
fs.open = async (file, flags) => {
  const handle = await open(file, flags);
  const write = handle.writeFile.bind(handle);
  handle.writeFile = async (bytes) => {
    step();
    await write(bytes.subarray(0, bytes.length >> 1));
    step();
    await write(bytes.subarray(bytes.length >> 1));
  };
  return handle;
};
syncBuiltinESMExports();

await apply(library, JSON.parse(change));
