/** What a backup says of itself. */
import type { Library, Turn } from "../storage/schema";

export const CONTENTS = "selfrag-backup.json";
export const FORMAT = 1;

export interface BackedUp extends Pick<Library, "kind" | "id" | "name" | "isHome"> {
  /** The entry that holds its `.selfrag` file. Missing if it was too damaged to open. */
  entry?: string;
  originals: { document: string; entry: string }[];
}

export interface Contents {
  format: number;
  libraries: BackedUp[];
  turns: Turn[];
}

/** A ZIP's first name follows a header of 30 bytes. */
export async function isBackup(file: Blob): Promise<boolean> {
  return (await file.slice(30, 30 + CONTENTS.length).text()) === CONTENTS;
}
