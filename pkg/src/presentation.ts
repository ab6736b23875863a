/** How an answer is put to a person, the same on every surface. An unsure one is never a fact. */
export * from "./presentation/layout.js";
export * from "./presentation/markdown.js";
export * from "./presentation/passage.js";
export * from "./presentation/wording.js";
