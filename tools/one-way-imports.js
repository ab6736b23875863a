// An ESLint rule. It counts imports of types, which eslint-plugin-import-x's no-cycle passes over.
import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import ts from "typescript";

/** The file that a relative import names. */
function locate(from, specifier) {
  const stem = path.resolve(path.dirname(from), specifier).replace(/\.(js|tsx?)$/, "");
  return [".ts", ".tsx", "/index.ts"].map((ending) => stem + ending).filter(existsSync);
}

/**
 * `layers` are files and folders under `root`, lowest first. Each imports only those before it, and
 * those that share a list do not import each other. `ports` gives the files that a `#name` may
 * stand for: they lie in any layer, but may not lead back.
 */
export function oneWayImports({ root, layers, ports }) {
  const nameOf = (file) => path.relative(root, file).replaceAll(path.sep, "/");
  const places = layers.flatMap((names, height) => names.map((name) => ({ name, height })));
  const layerOf = (file) => places.find(({ name }) => `${nameOf(file)}/`.startsWith(`${name}/`));

  function importsIn(file, text) {
    return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
      const port = ports[fileName]?.map((it) => path.join(root, it));
      const targets = port ?? (fileName.startsWith(".") ? locate(file, fileName) : []);
      return targets.filter(layerOf).map((target) => ({ target, pos, isPort: Boolean(port) }));
    });
  }

  const known = new Map();
  function importsOf(file) {
    const { mtimeMs } = statSync(file);
    if (known.get(file)?.mtimeMs !== mtimeMs) {
      known.set(file, { mtimeMs, imports: importsIn(file, readFileSync(file, "utf8")) });
    }
    return known.get(file).imports;
  }

  /** The files along a chain of imports, if there is one. */
  function chain(from, to, seen) {
    if (from === to) return [to];
    if (seen.has(from)) return undefined;
    seen.add(from);
    for (const { target } of importsOf(from)) {
      const rest = chain(target, to, seen);
      if (rest) return [from, ...rest];
    }
  }

  const create = ({ filename, sourceCode, report }) => ({
    Program(node) {
      const own = layerOf(filename);
      if (!own) return report({ node, message: "Give this file a layer in eslint.config.js." });
      const seen = new Set();
      for (const { target, pos, isPort } of importsIn(filename, sourceCode.text)) {
        const [loc, other] = [sourceCode.getLocFromIndex(pos), layerOf(target)];
        if (!isPort && other !== own && other.height >= own.height) {
          report({ loc, message: `${own.name} may not import ${other.name}: it is not below.` });
          continue;
        }
        const back = chain(target, filename, seen);
        if (back) report({ loc, message: `A cycle: ${back.map(nameOf).join(" > ")}.` });
      }
    },
  });
  return { meta: { type: "problem", schema: [] }, create };
}
