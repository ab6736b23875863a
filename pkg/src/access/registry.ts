import type { Access } from "./access";

/** Lets the server record a refused token in a `SelfRag`'s audit log, which has no public way in. */
export const accessOf = new WeakMap<object, Access>();
