import { messageOf, SelfRagError } from "../error";

/** The fault is the connection's, not the file's, so an archive must not be kept without the file. */
export class NotLoaded extends SelfRagError {
  constructor(what: string, reason: unknown) {
    const remedy = "Check the connection and try again.";
    super("importer_unavailable", `${what} did not load (${messageOf(reason)}). ${remedy}`);
  }
}
