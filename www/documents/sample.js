/** @import { DocumentInfo } from "../selfrag/index.js" */
/** @import { AddQueue } from "./add-queue.js" */
import { byId, element } from "../dom.js";

const PATHS = ["sample/allotment-rules.md", "sample/bread-oven.md", "sample/tool-shed.md"];

const QUESTIONS = [
  "How much is the rent for a full plot?",
  "What wood should I burn in the oven?",
  "How long can I borrow a tool for?",
  "What is the Wi-Fi password?",
];

/** @param {AddQueue} queue */
export function offerSample(queue) {
  byId("try-sample").addEventListener("click", () => {
    queue.push(PATHS.map((name) => ({ name, read: () => fetchSample(name) })));
    byId("question").focus();
  });
}

/**
 * Suggests questions while the whole sample is in the library.
 * @param {DocumentInfo[]} documents
 * @param {(question: string) => void} ask
 */
export function showSampleQuestions(documents, ask) {
  const suggestions = byId("suggestions");
  suggestions.hidden = !PATHS.every((path) => documents.some(({ id }) => id === path));
  if (suggestions.hidden || suggestions.hasChildNodes()) return;
  for (const question of QUESTIONS) {
    const button = element("button", "", question);
    button.addEventListener("click", () => ask(question));
    suggestions.append(button);
  }
}

/**
 * Added as text, so that it is listed by its short path and not by its URL.
 * @param {string} name
 */
async function fetchSample(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return { name, text: await response.text() };
}
