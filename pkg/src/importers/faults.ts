/** What keeps a file from being read, in any format. Its limits are in `limits.ts`. */
import { messageOf, SelfRagError } from "../error";

/** The fault is the connection's, not the file's, so an archive must not be kept without the file. */
export class NotLoaded extends SelfRagError {
  constructor(what: string, reason: unknown) {
    const remedy = "Check the connection and try again.";
    super("importer_unavailable", `${what} did not load (${messageOf(reason)}). ${remedy}`);
  }
}

/** Code that is fetched on first use. If it does not come, the file is not to blame. */
export function loaded<Module>(module: Promise<Module>, what: string): Promise<Module> {
  return module.catch((error: unknown) => {
    throw new NotLoaded(what, error);
  });
}

export function lockedWithPassword(): SelfRagError {
  return new SelfRagError(
    "unreadable_file",
    "it is locked with a password. Save a copy without it.",
  );
}
