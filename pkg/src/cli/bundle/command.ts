/** `bundle element` and `bundle app`: a folder that any static server can show. */
import path from "node:path";
import { fileURLToPath } from "node:url";
import { pathOf } from "../../element/links";
import { invalid, messageOf, SelfRagError } from "../../error";
import { hasCode } from "../../node/files";
import { checkLibrary, findDocuments, type FindOptions } from "../documents";
import { writeLibrary } from "../index-command";
import { type ModelOptions, withSelfRag } from "../open";
import { print, say } from "../progress";
import { BundleFolder } from "./folder";
import { copyModel, findModel } from "./model";

const LIBRARY = "library.selfrag";

interface Options extends ModelOptions, FindOptions {
  docs?: string[];
  library?: string;
  out: string;
}

export async function bundleElement(options: Options): Promise<void> {
  if (!options.docs && !options.library) {
    throw invalid("There are no documents. Give --docs PATH or --library FILE.");
  }
  await bundle(
    options,
    () => "model",
    (out) => out.copyFrom(built("browser")),
  );
  const site = withinSite(options);
  const folder = site ?? path.basename(path.resolve(options.out));
  // Unless it is told, the element takes the folder above its own for the site's root.
  const base = site?.includes("/") && !options.baseUrl ? ' base="/"' : "";
  say(`If the folder is served as /${folder}/, these lines put the box on a page:`);
  print(`<script type="module" src="${pathOf(`${folder}/element.js`).slice(1)}"></script>`);
  print(`<selfrag-ask${base}></selfrag-ask>`);
}

export async function bundleApp(options: Options & { name?: string; question?: string[] }) {
  const { docs, library, question: questions } = options;
  const given = library ?? docs?.[0];
  if (!given && (options.name || questions)) {
    throw invalid("--name and --question describe a library. Give --docs PATH or --library FILE.");
  }
  const name = options.name ?? path.parse(path.resolve(given ?? "")).name;
  const libraries = given ? [{ name, file: LIBRARY, questions }] : undefined;
  await bundle(
    options,
    (tier) => `models/${tier}`,
    async (out, tier) => {
      await out.copyFrom(built("app"));
      await out.write("site.json", JSON.stringify({ tiers: [tier], libraries }, null, 2));
    },
  );
  say("Serve the folder from any static server, over HTTPS or as localhost.");
  print(options.out);
}

async function bundle(
  options: Options,
  modelFolder: (tier: string) => string,
  writePages: (out: BundleFolder, tier: string) => Promise<void>,
): Promise<void> {
  const { docs, library } = options;
  try {
    // Whatever can be refused is refused before the model is fetched.
    await checkLibrary(library);
    const out = await BundleFolder.open(options.out);
    const documents = docs && (await findDocuments(docs, options, options.out));
    const model = await findModel(options.model);
    const { tier } = model.manifest.generator;
    if (!/^\w[\w.-]*$/.test(tier))
      throw invalid(`The model's tier, "${tier}", is not a plain name.`);

    if (documents) await writeLibrary(documents, await out.claim(LIBRARY), options);
    else if (library) {
      // Opening it checks it, and renews its vectors if another embedder made them.
      const archive = await withSelfRag(options, (rag) => rag.export(), "none");
      await out.write(LIBRARY, new Uint8Array(await archive.arrayBuffer()));
    }
    const bytes = await copyModel(model, out, modelFolder(tier));
    await writePages(out, tier);
    await out.finish();
    say(`${options.out} is ready, with the ${tier} model (${Math.ceil(bytes / 1e6)} MB).`);
  } catch (cause) {
    if (cause instanceof SelfRagError) throw cause;
    const code = hasCode(cause, "ENOSPC", "EDQUOT") ? "storage_full" : "storage_failed";
    throw new SelfRagError(code, `Cannot write ${options.out}: ${messageOf(cause)}.`, { cause });
  }
}

/** The path of `out` within the folder of documents that holds it, if one does. */
function withinSite({ docs = [], out }: Options): string | undefined {
  const ways = docs.map((folder) => path.relative(folder, out).split(path.sep));
  return ways.find(([first]) => first !== "..")?.join("/");
}

function built(folder: string): string {
  return fileURLToPath(new URL(folder, import.meta.url));
}
