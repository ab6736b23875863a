import { NotLoaded } from "./not-loaded";

/** Code that is fetched on first use. If it does not come, the file is not to blame. */
export function loaded<Module>(module: Promise<Module>, what: string): Promise<Module> {
  return module.catch((error: unknown) => {
    throw new NotLoaded(what, error);
  });
}
