/** `bundle element` and `bundle app`: a folder that any static server can show. */
import path from "node:path";
import { fileURLToPath } from "node:url";
import { invalid, messageOf, SelfRagError } from "../../error";
import { hasCode } from "../../node/files";
import { checkLibrary } from "../documents";
import { Finder, type FindOptions } from "../folders/find";
import type { ModelOptions } from "../open";
import { print, say } from "../progress";
import { BundleFolder } from "./folder";
import { LIBRARY, publishFiles, publishLibrary } from "./library";
import { copyModel, findModel } from "./model";
import { snippetFor } from "./snippet";

/** The box takes no policy. */
const UNUSED_BY_ELEMENT = ["cedar_wasm_bg.wasm"];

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
    (out) => out.copyFrom(built("browser"), UNUSED_BY_ELEMENT),
  );
  const { root, lines } = await snippetFor(options);
  const otherwise = options.baseUrl ? "" : " (if not, give --base-url)";
  say(`If the site is served at ${root}${otherwise}, these lines put the box on a page:`);
  lines.forEach(print);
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
    const finder = docs && (await Finder.open(docs, { ...options, isPublic: true }));
    const model = await findModel(options.model);
    const { tier } = model.manifest.generator;
    if (!/^\w[\w.-]*$/.test(tier))
      throw invalid(`The model's tier, "${tier}", is not a plain name.`);

    if (finder) await publishFiles(finder, out, options);
    else if (library) await publishLibrary(out, options);
    const bytes = await copyModel(model, out, modelFolder(tier));
    await writePages(out, tier);
    await out.finish();
    say(`${options.out} is ready, with the ${tier} model (${Math.round(bytes / 1e6)} MB).`);
  } catch (cause) {
    if (cause instanceof SelfRagError) throw cause;
    const code = hasCode(cause, "ENOSPC", "EDQUOT") ? "storage_full" : "storage_failed";
    throw new SelfRagError(code, `Cannot write ${options.out}: ${messageOf(cause)}.`, { cause });
  }
}

function built(folder: string): string {
  return fileURLToPath(new URL(folder, import.meta.url));
}
