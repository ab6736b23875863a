/** A copy of the queue, from which it is taken up again after a reload or a crash. */
import { allOf, database, writeFor } from "../storage/records";
import type { Addition, Waiting } from "../storage/schema";
import { afterTab, TAB } from "../storage/tabs";
import { MAX_FILE_BYTES } from "./admit";

let saving = 0;
let hasFailed = false;

/** Closing the page now would lose some of the queue. */
export function isUnsaved(): boolean {
  return saving > 0 || hasFailed;
}

export async function saveWaiting(library: string, jobs: { id: string; addition: Addition }[]) {
  const fits = ({ content }: Addition) =>
    !(content instanceof Blob && content.size > MAX_FILE_BYTES);
  saving++;
  await writeFor(library, ["waiting"], (writing) =>
    Promise.all(
      jobs
        .filter(({ addition }) => fits(addition))
        .map(({ id, addition }) =>
          writing.objectStore("waiting").put({ id, addition, library, tab: TAB }, [library, id]),
        ),
    ),
  ).catch(() => (hasFailed = true));
  saving--;
}

export async function forgetWaiting(library: string, ids: string[]): Promise<void> {
  await writeFor(library, ["waiting"], (writing) =>
    Promise.all(ids.map((id) => writing.objectStore("waiting").delete([library, id]))),
  ).catch(() => undefined);
}

/** Offers `take` what other tabs leave unadded in the library, as each of them goes. */
export async function inheritWaiting(library: string, take: (left: Waiting[]) => Promise<void>) {
  const list = async () => (await database).getAll("waiting", allOf(library));
  const tabs = new Set((await list()).map(({ tab }) => tab));
  tabs.delete(TAB);
  await Promise.all(
    [...tabs].map((tab) =>
      afterTab(tab, async () => take((await list()).filter((it) => it.tab === tab))),
    ),
  );
}
