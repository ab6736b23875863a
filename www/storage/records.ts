import { type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from "idb";
import type { Sentence } from "selfrag";
import { warn } from "../ui/notices";
import type { Library, Schema, Turn } from "./schema";
import { afterErasing } from "./tabs";

export const DATABASE = "selfrag-app";
export const FIRST_HOME: Library = { kind: "own", id: "notes", name: "My documents", isHome: true };

/** The stores whose keys start with a library's id. */
export const PER_LIBRARY = ["originals", "linked", "waiting"] as const;

type Stores = StoreNames<Schema>[];

export const database: Promise<IDBPDatabase<Schema>> = afterErasing().then(() =>
  openDB<Schema>(DATABASE, 2, {
    upgrade(records, version, _, upgrading) {
      if (version < 1) {
        records.createObjectStore("libraries", { keyPath: "id" });
        records.createObjectStore("turns", { keyPath: "id" });
        records.createObjectStore("archives");
        records.createObjectStore("originals");
      }
      for (const name of ["linked", "waiting"] as const) records.createObjectStore(name);
      void leaveFormat1(upgrading);
    },
    blocked: () => warn("Another tab still has the old version of this app. Close or reload it."),
    blocking: () => void database.then((records) => records.close()),
  }),
);

async function leaveFormat1(upgrading: IDBPTransaction<Schema, Stores, "versionchange">) {
  const libraries = upgrading.objectStore("libraries");
  await libraries.put({ ...FIRST_HOME, ...(await libraries.get(FIRST_HOME.id)) });
  const listed = await libraries.getAll();
  for (const library of listed) await libraries.put({ ...library, kind: "own" });

  const turns = upgrading.objectStore("turns");
  for (const turn of await turns.getAll()) await turns.put(withoutTicks(turn));

  // A tab could go on writing to a library that another had deleted.
  const users = [
    ...(await turns.getAll()).map(({ library }) => library),
    ...(await upgrading.objectStore("originals").getAllKeys()).map(([library]) => library),
  ];
  for (const id of new Set(users)) {
    if (isLasting(id) || listed.some((it) => it.id === id)) continue;
    await libraries.put({ kind: "own", id, name: "", isUnlisted: true });
  }
}

/** Format 1 ticked every answer, so none of them counts as sure. */
function withoutTicks({ answer, sentences, ...turn }: Turn): Turn {
  const doubt = { confidence: 0, sure: false };
  const doubted = (it: Sentence): Sentence => {
    return { ...it, ...doubt, support: it.support === "full" ? "partial" : it.support };
  };
  const cited = answer?.sentences.flatMap((it) => it.citations.map(({ document }) => document));
  return {
    ...turn,
    answer: answer && { ...answer, ...doubt, sentences: answer.sentences.map(doubted) },
    sentences: sentences?.map(doubted),
    outdated: cited,
  };
}

/** The sample and the ready-made libraries cannot be deleted. */
export function isLasting(library: string): boolean {
  return library === "sample" || URL.canParse(library);
}

export function allOf(library: string): IDBKeyRange {
  return IDBKeyRange.bound([library], [library, []]);
}

/** Runs `write` in one transaction, unless the library is gone: nothing could erase it later. */
export async function writeFor<const Names extends Stores>(
  library: string,
  stores: Names,
  write: (writing: IDBPTransaction<Schema, ["libraries", ...Names], "readwrite">) => unknown,
): Promise<void> {
  const names: ["libraries", ...Names] = ["libraries", ...stores];
  const writing = (await database).transaction(names, "readwrite");
  const run = async () => {
    if (isLasting(library) || (await writing.objectStore("libraries").getKey(library))) {
      await write(writing);
    }
  };
  await Promise.all([run(), writing.done]);
}
