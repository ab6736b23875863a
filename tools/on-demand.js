/** Which of the app's files its first visit leaves for their first use. */
import path from "node:path";

const ENTRIES = /^src\/(index|browser\/(worker|helper))\.ts$/;
/** The commonest formats work offline even if none was added before. */
const COMMON_READERS =
  /^src\/importers\/(index|text|packaged|epub|(pdf|docx|html|markdown|csv)\/read)\.ts$/;
const LIGHT_BYTES = 50_000;

/** `outputs` are those of the metafile of the package's browser bundle. */
export function findOnDemand(outputs) {
  /** `from`, and all that it imports where `isFollowed`. */
  function reach(from, isFollowed) {
    const reached = new Set(from);
    for (const file of reached) {
      for (const it of outputs[file].imports) {
        if (it.path in outputs && isFollowed(it, reached)) reached.add(it.path);
      }
    }
    return reached;
  }
  const isStatic = ({ kind }) => kind !== "dynamic-import";
  function isNeeded(imported, reached) {
    if (isStatic(imported) || COMMON_READERS.test(outputs[imported.path].entryPoint)) return true;
    const added = [...reach([imported.path], isStatic)].filter((file) => !reached.has(file));
    return added.reduce((sum, file) => sum + outputs[file].bytes, 0) < LIGHT_BYTES;
  }

  const entries = Object.keys(outputs).filter((file) => ENTRIES.test(outputs[file].entryPoint));
  const scripts = [...reach(entries, isNeeded)].map((file) => `selfrag/${path.basename(file)}`);
  return (url) =>
    url.startsWith("selfrag/")
      ? !scripts.includes(url) && !/^selfrag\/(selfrag|kernels-.*)\.wasm$/.test(url)
      : url.startsWith("pdf-drawing");
}
