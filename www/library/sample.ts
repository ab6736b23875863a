import type { SelfRag } from "selfrag";
import rules from "./sample/allotment-rules.md";
import oven from "./sample/bread-oven.md";
import shed from "./sample/tool-shed.md";
import type { Library } from "../storage/schema";

const FILES = { "allotment-rules.md": rules, "bread-oven.md": oven, "tool-shed.md": shed };

export const SAMPLE: Library = {
  kind: "sample",
  id: "sample",
  name: "Sample library",
  questions: [
    "When is the rent due?",
    "What wood should I burn in the oven?",
    "How long can I borrow a tool for?",
    "What is the Wi-Fi password?",
  ],
};

/** Adding what a library already holds costs nothing. */
export async function fillSample(rag: SelfRag, signal: AbortSignal): Promise<void> {
  for (const [name, text] of Object.entries(FILES)) await rag.add({ name, text }, { signal });
}
