import { instantiate } from "../../engine/wasm";
import { compile } from "../files";

/** The module that also packs models, and holds the reference passes. */
export function loadTools() {
  return instantiate({ compile }, "tools", import("../../../wasm/tools.js"));
}
