// What the package's build does for PDF and OCR.
import { copyFile, readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { zipSync } from "fflate";

const fileOf = (specifier) => fileURLToPath(import.meta.resolve(specifier));

const OCR_FILES = {
  "tesseract.wasm": "tesseract.js-core/tesseract-core-simd-lstm.wasm",
  // Under the name .gz, some servers would have the browser unpack it.
  "english.bin": "@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz",
  "pdfium.wasm": "@embedpdf/pdfium/pdfium.wasm",
  "tesseract-license.txt": "tesseract.js-core/LICENSE",
};

/** The files that are loaded on first use. Node reads the same ones as a page does. */
export async function copyPdfAssets(folder) {
  for (const [name, specifier] of Object.entries(OCR_FILES)) {
    await copyFile(fileOf(specifier), path.join(folder, "ocr", name));
  }
  const pdfium = path.join(fileOf("@embedpdf/pdfium/pdfium.wasm"), "../../LICENSE.pdfium");
  await copyFile(pdfium, path.join(folder, "ocr/pdfium-license.txt"));

  const maps = path.dirname(fileOf("pdfjs-dist/cmaps/LICENSE"));
  const files = {};
  for (const name of await readdir(maps)) files[name] = await readFile(path.join(maps, name));
  // A fixed date keeps the file, and so what browsers have cached, the same from build to build.
  await writeFile(path.join(folder, "cmaps.zip"), zipSync(files, { mtime: "2000-01-01T00:00" }));
}

/** Where pdf.js takes memory for what it unpacks, and where it passes over an error. */
const HOOKS = [
  [
    /ensureBuffer\(\w+\)\{const (\w+)=this\.buffer;[^}]*?\)(\w+)\*=2;/g,
    "$&countUnpacked($2-$1.byteLength,$2);",
  ],
  [
    /for await\(const (\w+) of \w+\)\w+\.push\(\1\),(\w+)\+=\1\.byteLength/g,
    "$&,countUnpacked($1.byteLength,$2)",
  ],
  [/\w+\(`getOperatorList - ignoring errors during/g, "noteDamage(),$&"],
  [/\w+\(`getOperatorList - ignoring XObject/g, "noteDamage(),$&"],
  [/\w+\(`getContentStream - ignoring/g, "noteDamage(),$&"],
  [/\w+\(`Invalid stream: /g, "noteDamage(),$&"],
  [/(?<=#\w+\(\w+\)\{)\w+\(\w+\),this\.eof=!0\}/g, "noteDamage(),$&"],
];

/** Makes pdf.js keep to a limit and own up to damage, for which it has no settings. */
export const hookedPdfjs = {
  name: "hooked-pdfjs",
  setup({ onLoad }) {
    onLoad({ filter: /unpdf.dist.pdfjs\.mjs$/ }, async ({ path: file }) => {
      let contents = await readFile(file, "utf8");
      for (const [place, hooked] of HOOKS) {
        if (contents.match(place)?.length !== 1) throw new Error(`pdf.js has changed at ${place}`);
        contents = contents.replace(place, hooked);
      }
      const source = (name) => JSON.stringify(fileOf(`../pkg/src/importers/pdf/${name}.ts`));
      const imports = `import { countUnpacked } from ${source("unpacking")};
        import { noteDamage } from ${source("damage")};`;
      return { contents: imports + contents };
    });
  },
};

/** Tesseract's script asks for these only under Node, but a site's bundler would look for them. */
export const withoutNodeModules = {
  name: "without-node-modules",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(fs|crypto)$/ }, ({ path }) => ({ path, namespace: "absent" }));
    onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: "" }));
  },
};
