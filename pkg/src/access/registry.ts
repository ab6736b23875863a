import type { Access } from "./access";

/** Lets the server reach a `SelfRag`'s audit log and sources, which have no public way in. */
export const accessOf = new WeakMap<object, Access>();
