import type { Assets } from "../importers/ocr/protocol";

/** workerd has neither files nor threads. */
export const assets: Assets = {
  load: () =>
    Promise.reject(new Error("this runtime has none; index the file in Node or a browser")),
};
