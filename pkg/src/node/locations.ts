import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Locations } from "../protocol";

export const locations: Locations = {
  resolve(location) {
    const isUrl = location instanceof URL || /^(https?|file):\/\//i.test(location);
    return isUrl ? String(location) : pathToFileURL(location).href;
  },
  locateTier: (tier) => tier,
  nameLibrary: (name) => path.resolve(name),
  persist: () => undefined,
};
