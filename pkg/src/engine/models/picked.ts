import { PICKED_FOLDER } from "../../protocol";
import { Refusal } from "../http";
import type { Platform } from "../platform";

/** Serves the files that a user picked as a packed folder, so that they get every check of one. */
export function withPickedFiles(platform: Platform, files: Map<string, Blob>): Platform {
  return {
    ...platform,
    async fetch(url, init) {
      if (!url.startsWith(PICKED_FOLDER)) return platform.fetch(url, init);
      const file = files.get(url.slice(PICKED_FOLDER.length));
      if (!file) throw new Refusal("it is not among the files that were picked");
      return new Response(file, { headers: { "content-length": String(file.size) } });
    },
  };
}
