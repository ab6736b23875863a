import { CONFLICT, DOUBTS, GUESS, noAnswerFor, rowsQuoted } from "../presentation/wording.js";

/** All of the element's own words. It fills in what stands in braces. */
export const LABELS = {
  question: "Ask these docs",
  placeholder: "Type a question or a few words",
  ask: "Ask",
  stop: "Stop",
  searching: "Searching…",
  results: "Matching passages",
  nearest: "Nearest passages",
  found: "Passages found: {count}",
  noResults: "No passage holds these words.",
  offer:
    "To write an answer, this page must download a model of {size} MB, once. It runs on your device, and your questions stay there.",
  accept: "Download and answer",
  decline: "Not now",
  offerNewer:
    "This site has a newer model than the one on your device. It is a download of {size} MB.",
  keepOlder: "Answer with the old one",
  usedOlder: "The site's newer model could not be downloaded, so the one on your device answered.",
  downloading: "Downloading the model",
  loading: "Loading the model",
  amount: "{done} of {total} MB",
  reading: "Reading the passages…",
  draft: "Not yet checked: {text}",
  stopped: "Stopped.",
  ...DOUBTS,
  guess: GUESS,
  unanswered: noAnswerFor("{parts}"),
  allRows: rowsQuoted("{total}", "{total}"),
  someRows: rowsQuoted("{count}", "{total}"),
  notFound: "These documents do not answer that.",
  nextStep: "Read the nearest passages, or ask again in the documents' own words.",
  notEnglish: "The model reads English only. Ask in English.",
  /** `{text}` is the answer's own, in English, which says what to name. */
  needsArithmetic: "{text}",
  ambiguous: "{text}",
  conflict: CONFLICT,
  cutShort: "The answer was cut short.",
  full: "Supported by the source",
  partial: "Partly supported by the source",
  none: "Not supported by the source",
  unchecked: "Not from these documents",
  page: "page {page}",
  ocr: "read by OCR, which can misread",
  /** `{advice}` is one of the labels below, and `{message}` the error's own, in English. */
  error: "{advice}",
  offline: "You are offline. Connect, and try again.",
  noModel:
    "The model could not be downloaded. Check your connection, and try again. What has arrived is kept.",
  noLibrary: "The site's search index could not be loaded. Check your connection, and try again.",
  damaged:
    "A file from this site arrived damaged. Try again, and if that fails, tell whoever runs the site.",
  noMemory:
    "This device has too little free memory for the model. Close other tabs, and try again.",
  tooLong: "That question is too long. Shorten it.",
  cannotStart: "The search could not start. Try again, or reload the page.",
  retry: "Try again",
  details: "Details for whoever runs the site",
};

export type Labels = typeof LABELS;

export type Say = (label: keyof Labels, values?: Record<string, string | number>) => string;

export function fill(text: string, values: Record<string, string | number> = {}): string {
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}
