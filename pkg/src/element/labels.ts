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
  downloading: "Downloading the model",
  loading: "Loading the model",
  amount: "{done} of {total} MB",
  reading: "Reading the passages…",
  stopped: "Stopped.",
  notFound: "These documents do not answer that.",
  needsArithmetic: "That takes counting or arithmetic, which the model cannot do.",
  conflict: "The documents disagree.",
  cutShort: "The answer was cut short.",
  full: "Supported by the source",
  partial: "Partly supported by the source",
  none: "Not supported by the source",
  unchecked: "Not from these documents",
  page: "page {page}",
  error: "Something went wrong. {message}",
};

export type Labels = typeof LABELS;

export type Say = (label: keyof Labels, values?: Record<string, string | number>) => string;

export function fill(text: string, values: Record<string, string | number> = {}): string {
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}
