import { open } from "node:fs/promises";
import { BEFORE_FIRST, readLink } from "../access/audit";
import { messageOf, SelfRagError } from "../error";
import { print } from "./progress";

/** `holds` is the hash of a line that was noted elsewhere, which shows a cut tail or a new chain. */
export async function auditCommand(file: string, { holds }: { holds?: string }): Promise<void> {
  const broken = (how: string) => new SelfRagError("audit_failed", `${file}: ${how}.`);
  let [last, isHeld] = [BEFORE_FIRST, holds === undefined];
  try {
    for await (const line of (await open(file)).readLines()) {
      const [link, number] = [await readLink(line), last.sequence + 1];
      if (!link) throw broken(`line ${number} was edited or cut short`);
      if (link.sequence !== number) {
        throw broken(`line ${number} is record ${link.sequence}, so a line was dropped or moved`);
      }
      if (link.previous !== last.hash) {
        throw broken(`line ${number} does not follow from the one before, so one was replaced`);
      }
      [last, isHeld] = [link, isHeld || link.hash === holds];
    }
  } catch (cause) {
    if (cause instanceof SelfRagError) throw cause;
    throw new SelfRagError("unreadable_file", `Cannot read ${file}: ${messageOf(cause)}.`);
  }
  if (!isHeld) throw broken(`no line has the hash ${holds}, so its end was cut or written anew`);
  print(`${last.sequence} lines, unbroken. The last has the hash ${last.hash}`);
}
